package dev.weft.internal.sched;

import dev.weft.internal.jdk.Jdk;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.function.Consumer;

/**
 * An unbounded first-in, first-out queue that all Ps share. It is an array, not a list through the entries, because the
 * collector walks a long list on one thread, and because the JDK may submit one thread twice.
 *
 * <p>Invariants. The lock guards everything; {@code size} is written last and is volatile, so an add is a full fence
 * and emptiness can be tested without the lock. Adding never throws and never drops work: with no memory to grow it
 * waits for memory or room, and after {@link #close} it passes the work to the JDK's scheduler.
 */
final class SharedQueue extends SpinLock {
    private static final int MIN_CAPACITY = 512;

    private final Consumer<Work> afterClose;
    private @Nullable Work[] slots = new Work[MIN_CAPACITY];
    private int head;
    private volatile int size;
    private boolean closed;

    SharedQueue(Consumer<Work> afterClose) {
        this.afterClose = afterClose;
    }

    int size() {
        return size;
    }

    boolean isEmpty() {
        return size == 0;
    }

    /** Makes room for {@code count} more, or throws {@link OutOfMemoryError} while the caller can still give up. */
    void reserve(int count) {
        int capacity = slots.length; // A stale length only repeats the test under the lock.
        if (size + count > capacity) {
            @Nullable Work[] larger = new Work[2 * capacity];
            acquire();
            if (larger.length > slots.length) {
                moveTo(larger);
            }
            release();
        }
    }

    void add(Work work) {
        add(work, false);
    }

    void add(Work work, boolean first) {
        if (!acquireRoom(1)) {
            afterClose.accept(work);
            return;
        }
        if (first) {
            head--;
        }
        slots[(first ? head : head + size) & (slots.length - 1)] = work;
        resize(1);
        release();
    }

    /** Moves the first {@code count} entries of {@code batch} to the back. */
    @SuppressWarnings("NullAway") // Those entries are set.
    void addAll(@Nullable Work[] batch, int count) {
        if (!acquireRoom(count)) {
            // Passing work on can wake a thread, whose push comes back here with the same array.
            @Nullable Work[] refused = Arrays.copyOf(batch, count);
            Arrays.fill(batch, 0, count, null);
            for (Work work : refused) {
                afterClose.accept(work);
            }
            return;
        }
        for (int i = 0, tail = head + size; i < count; i++) {
            slots[(tail + i) & (slots.length - 1)] = batch[i];
            batch[i] = null;
        }
        resize(count);
        release();
    }

    @Nullable Work poll() {
        if (size == 0) {
            return null;
        }
        acquire();
        Work work = null;
        if (size > 0) {
            work = takeHead();
            resize(-1);
        }
        release();
        return work;
    }

    /** Moves up to {@code limit} entries into {@code batch}, and returns how many. */
    int poll(@Nullable Work[] batch, int limit) {
        acquire();
        int count = Math.min(limit, size);
        for (int i = 0; i < count; i++) {
            batch[i] = takeHead();
        }
        resize(-count);
        release();
        return count;
    }

    /** Takes out the oldest {@link Guest}, if there is one. */
    @Nullable Work pollGuest() {
        acquire();
        int mask = slots.length - 1;
        int place = 0;
        while (place < size && !(slots[(head + place) & mask] instanceof Guest)) {
            place++;
        }
        Work guest = place < size ? slots[(head + place) & mask] : null;
        if (guest != null) {
            for (; place > 0; place--) {
                slots[(head + place) & mask] = slots[(head + place - 1) & mask];
            }
            var _ = takeHead();
            resize(-1);
        }
        release();
        return guest;
    }

    /** The slots as they are, for dumps. */
    @Nullable Work[] snapshot() {
        return slots.clone();
    }

    /** Gives back the memory of a burst that is over. */
    void trim() {
        if (slots.length > MIN_CAPACITY && size < MIN_CAPACITY / 2) {
            @Nullable Work[] smaller = new Work[MIN_CAPACITY];
            acquire();
            if (size <= MIN_CAPACITY) {
                moveTo(smaller);
            }
            release();
        }
    }

    void close() {
        acquire();
        closed = true;
        release();
        for (Work work = poll(); work != null; work = poll()) {
            afterClose.accept(work);
        }
    }

    /** Returns true with the lock held and room for {@code count}, or false without it if the queue is closed. */
    private boolean acquireRoom(int count) {
        while (true) {
            acquire();
            if (!closed && size + count <= slots.length) {
                return true;
            }
            boolean open = !closed;
            release();
            if (!open) {
                return false;
            }
            try {
                reserve(count);
            } catch (OutOfMemoryError e) {
                Jdk.yieldCarrier();
            }
        }
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Written only under the lock.
    private void resize(int change) {
        size += change;
    }

    private @Nullable Work takeHead() {
        int index = head++ & (slots.length - 1);
        Work work = slots[index];
        slots[index] = null;
        return work;
    }

    private void moveTo(@Nullable Work[] target) {
        int start = head & (slots.length - 1);
        int straight = Math.min(size, slots.length - start);
        System.arraycopy(slots, start, target, 0, straight);
        System.arraycopy(slots, 0, target, straight, size - straight);
        slots = target;
        head = 0;
    }
}
