package dev.weft.internal.sched;

import org.jspecify.annotations.Nullable;

import java.util.concurrent.atomic.AtomicLongFieldUpdater;

/**
 * A bounded, lock-free ring with one owner, who adds at the tail and takes from either end, and thieves, who take the
 * oldest entries.
 *
 * <pre>
 * state:  | 63..48 tail | 47..32 unused | 31..16 floor | 15..0 head |
 * </pre>
 *
 * <p>Invariants. Modulo 2^16, {@code floor <= head <= tail <= floor + capacity}. Entries are in {@code [head, tail)}. A
 * taker first claims slots by one compare-and-set and only then reads and clears them, so a state that recurs is
 * harmless and no slot keeps a stale reference. {@code [floor, head)} is non-empty only while the one thief at work is
 * copying; the owner does not write there, and other thieves go elsewhere. Every change of state is a full fence, which
 * the sleep protocol of {@link IdlePool} relies on.
 */
final class RunQueue {
    private static final AtomicLongFieldUpdater<RunQueue> STATE =
            AtomicLongFieldUpdater.newUpdater(RunQueue.class, "state");
    private static final long ONE_TAIL = 1L << 48;

    private final @Nullable Work[] slots;

    // The longs keep the state of different Ms' queues on different cache lines, wherever the collector puts them.
    @SuppressWarnings("unused")
    private long before0, before1, before2, before3, before4, before5;

    private volatile long state;

    @SuppressWarnings("unused")
    private long after0, after1, after2, after3, after4, after5;

    /** The capacity is a power of two. */
    RunQueue(int capacity) {
        slots = new Work[capacity];
    }

    int size() {
        return size(state);
    }

    boolean isEmpty() {
        long seen = state;
        return head(seen) == tail(seen);
    }

    /** Owner only: how many pushes are sure to succeed. */
    int room() {
        long seen = state;
        return slots.length - (char) (tail(seen) - floor(seen));
    }

    /** Owner only. Returns false if the ring is full. */
    boolean push(Work work) {
        long seen = state;
        if ((char) (tail(seen) - floor(seen)) >= slots.length) {
            return false;
        }
        slots[tail(seen) & (slots.length - 1)] = work;
        STATE.getAndAdd(this, ONE_TAIL); // Publishes the slot to a thief's compare-and-set.
        return true;
    }

    /** Owner only: moves {@code batch[from, to)}, for which there must be room, into the ring. */
    void pushAll(@Nullable Work[] batch, int from, int to, boolean reversed) {
        int tail = tail(state);
        for (int i = from; i < to; i++) {
            slots[(tail + (reversed ? to - 1 - i : i - from)) & (slots.length - 1)] = batch[i];
            batch[i] = null;
        }
        STATE.getAndAdd(this, (to - from) * ONE_TAIL); // As in push.
    }

    /** Owner only. */
    @Nullable Work pollOldest() {
        for (long seen = state; size(seen) > 0; seen = state) {
            int head = head(seen);
            int floor = floor(seen) == head ? head + 1 : floor(seen);
            if (STATE.compareAndSet(this, seen, pack(tail(seen), floor, head + 1))) {
                return clear(head);
            }
        }
        return null;
    }

    /** Owner only. */
    @Nullable Work pollNewest() {
        for (long seen = state; size(seen) > 0; seen = state) {
            if (STATE.compareAndSet(this, seen, seen - ONE_TAIL)) {
                return clear(tail(seen) - 1);
            }
        }
        return null;
    }

    /** Owner only: reverses up to {@code count} of the newest entries, which thieves cannot see meanwhile. */
    void reverseNewest(int count) {
        for (long seen = state; size(seen) > 1; seen = state) {
            int hidden = Math.min(count, size(seen));
            if (STATE.compareAndSet(this, seen, seen - hidden * ONE_TAIL)) {
                int mask = slots.length - 1;
                for (int low = tail(seen) - hidden, high = tail(seen) - 1; low < high; low++, high--) {
                    Work swapped = slots[low & mask];
                    slots[low & mask] = slots[high & mask];
                    slots[high & mask] = swapped;
                }
                STATE.getAndAdd(this, hidden * ONE_TAIL); // As in push.
                return;
            }
        }
    }

    /**
     * Any thread: moves the older half, rounded up and at most {@code batch.length}, into {@code batch}. Returns how
     * many; zero if the ring is empty or another thief is at work.
     */
    int stealHalf(@Nullable Work[] batch) {
        for (long seen = state; size(seen) > 0 && floor(seen) == head(seen); seen = state) {
            int head = head(seen);
            int count = Math.min(batch.length, (size(seen) + 1) / 2);
            if (STATE.compareAndSet(this, seen, pack(tail(seen), head, head + count))) {
                for (int i = 0; i < count; i++) {
                    batch[i] = clear(head + i);
                }
                long now;
                do { // Raising the floor publishes the cleared slots to the owner's next push.
                    now = state;
                } while (!STATE.compareAndSet(this, now, pack(tail(now), head(now), head(now))));
                return count;
            }
        }
        return 0;
    }

    /** What is probably this many places behind the oldest entry. */
    @Nullable Work peek(int offset) {
        return slots[(head(state) + offset) & (slots.length - 1)];
    }

    /** Any thread: the slots as they are, read without synchronisation, for dumps. */
    @Nullable Work[] snapshot() {
        return slots.clone();
    }

    private @Nullable Work clear(int position) {
        int index = position & (slots.length - 1);
        Work work = slots[index];
        slots[index] = null;
        return work;
    }

    private static int size(long state) {
        return (char) (tail(state) - head(state));
    }

    private static int head(long state) {
        return (char) state;
    }

    private static int floor(long state) {
        return (char) (state >>> 16);
    }

    private static int tail(long state) {
        return (int) (state >>> 48);
    }

    private static long pack(int tail, int floor, int head) {
        return (long) tail << 48 | (long) (char) floor << 16 | (char) head;
    }
}
