package dev.weft.internal.sched;

import dev.weft.internal.jdk.Jdk;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;

/**
 * One P's timers, in a 4-ary heap. Any thread may add, remove or fire.
 *
 * <p>Invariants. The lock guards everything; {@code earliest} is the least deadline and can be read without it. The
 * heap itself is two arrays of numbers, and each timer sits still in a slot, so sifting touches no timer and runs no GC
 * barrier. {@code slots} is a permutation: the first {@code size} entries are in use and the rest are free.
 */
final class TimerHeap extends SpinLock {
    private static final int MIN_CAPACITY = 16;

    final P owner;

    private volatile long earliest = Clock.NEVER;
    private int size;
    private volatile boolean closed;
    private long[] deadlines = {};
    private int[] slots = {};
    private int[] positions = {};
    private @Nullable Timer[] timers = {};

    @SuppressWarnings("unused") // Written, without the lock, so that the JIT keeps the loads of Timer.warm.
    private int warmed;

    TimerHeap(P owner) {
        this.owner = owner;
    }

    long earliest() {
        return earliest;
    }

    int size() {
        return size;
    }

    /** Whether the heap is closed and empty, and so will never fire again. */
    boolean isSpent() {
        return closed && earliest == Clock.NEVER;
    }

    /** Refuses further timers; those in the heap stay. */
    void close() {
        acquire();
        closed = true;
        release();
    }

    /** Returns false if the heap is closed. */
    boolean add(Timer timer, long deadline) {
        acquire();
        try {
            if (closed) {
                return false;
            }
            if (size == slots.length) {
                resize(Math.max(MIN_CAPACITY, 2 * size));
            }
            int slot = slots[size];
            timers[slot] = timer;
            timer.slot = slot;
            timer.setHeap(this);
            siftUp(size++, deadline, slot);
            noteEarliest();
            return true;
        } finally {
            release();
        }
    }

    void remove(Timer timer) {
        acquire();
        if (timer.heap == this) {
            removeAt(positions[timer.slot]).setHeap(null);
            noteEarliest();
        }
        release();
    }

    /** Fires as many timers that are due at {@code now} as fit in the caller's scratch array, and returns how many. */
    @SuppressWarnings("NullAway") // The first entries are set.
    int fireDue(long now, @Nullable Timer[] due) {
        int count = earliest <= now ? takeDue(now, due) : 0;
        for (int i = 0; i < count; i++) {
            warmed += due[i].warm();
        }
        for (int left = fire(due, count); left > 0; left = fire(due, left)) {
            // They have left the heap and must not be lost, so this waits for memory as a shared queue does.
            Jdk.yieldCarrier();
        }
        return count;
    }

    /** Fires the first {@code count}. Moves those that lacked memory to the front, and returns how many they are. */
    @SuppressWarnings("NullAway") // The first entries are set.
    private static int fire(@Nullable Timer[] due, int count) {
        int left = 0;
        for (int i = 0; i < count; i++) {
            Timer timer = due[i];
            due[i] = null;
            try {
                timer.fire();
            } catch (OutOfMemoryError e) {
                due[left++] = timer;
            }
        }
        return left;
    }

    /** Moves the timers that are due at {@code now} into {@code due}, earliest first, and returns how many. */
    @SuppressWarnings("NullAway") // The first entries are set.
    int takeDue(long now, @Nullable Timer[] due) {
        acquire();
        int count = 0;
        while (count < due.length && size > 0 && deadlines[0] <= now) {
            due[count++] = removeAt(0);
        }
        for (int i = 0; i < count; i++) {
            due[i].setHeap(null); // In a loop of its own, so that the cache misses overlap.
        }
        noteEarliest();
        release();
        return count;
    }

    /** Gives back the memory of a burst that is over. */
    void trim() {
        if (slots.length > 16 * MIN_CAPACITY && size < slots.length / 8) {
            acquire();
            try {
                resize(Math.max(MIN_CAPACITY, 2 * size));
            } finally {
                release();
            }
        }
    }

    @SuppressWarnings("NullAway") // A slot in use holds a timer.
    private Timer removeAt(int position) {
        int slot = slots[position];
        Timer timer = timers[slot];
        timers[slot] = null;
        int last = --size;
        if (position != last) {
            long deadline = deadlines[last];
            if (position > 0 && deadline < deadlines[(position - 1) >> 2]) {
                siftUp(position, deadline, slots[last]);
            } else {
                siftDown(position, deadline, slots[last]);
            }
            slots[last] = slot;
        }
        return timer;
    }

    private void noteEarliest() {
        long least = size == 0 ? Clock.NEVER : deadlines[0];
        if (least != earliest) {
            earliest = least;
        }
    }

    private void siftUp(int position, long deadline, int slot) {
        while (position > 0) {
            int parent = (position - 1) >> 2;
            if (deadlines[parent] <= deadline) {
                break;
            }
            put(position, deadlines[parent], slots[parent]);
            position = parent;
        }
        put(position, deadline, slot);
    }

    private void siftDown(int position, long deadline, int slot) {
        for (int first = 4 * position + 1; first < size; first = 4 * position + 1) {
            int least = first;
            long soonest = deadlines[first];
            for (int child = first + 1, end = Math.min(first + 4, size); child < end; child++) {
                long candidate = deadlines[child];
                least = candidate < soonest ? child : least;
                soonest = Math.min(candidate, soonest);
            }
            if (deadline < soonest) {
                break;
            }
            put(position, soonest, slots[least]);
            position = least;
        }
        put(position, deadline, slot);
    }

    private void put(int position, long deadline, int slot) {
        deadlines[position] = deadline;
        slots[position] = slot;
        positions[slot] = position;
    }

    /** Allocates before it changes anything, so running out of memory leaves the heap whole. */
    @SuppressWarnings("NullAway") // A slot in use holds a timer.
    private void resize(int capacity) {
        long[] newDeadlines = Arrays.copyOf(deadlines, capacity);
        int[] newSlots = new int[capacity];
        int[] newPositions = new int[capacity];
        @Nullable Timer[] newTimers = new Timer[capacity];
        for (int i = 0; i < capacity; i++) {
            newSlots[i] = i;
            newPositions[i] = i;
            if (i < size) {
                newTimers[i] = timers[slots[i]];
                newTimers[i].slot = i;
            }
        }
        deadlines = newDeadlines;
        slots = newSlots;
        positions = newPositions;
        timers = newTimers;
    }
}
