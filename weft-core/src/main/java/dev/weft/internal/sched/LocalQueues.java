package dev.weft.internal.sched;

import dev.weft.internal.jdk.Jdk;

import org.jspecify.annotations.Nullable;

import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;

/**
 * The work that waits for one M, and the order in which it runs.
 *
 * <ol>
 *   <li>{@code runNext}: the goroutine just woken. It inherits its waker's slice.
 *   <li>{@code urgent}: goroutines whose timer or socket is due.
 *   <li>{@code fresh}: unstarted goroutines, depth first. A goroutine's children run before its siblings, in the order
 *       of their birth, so a tree of goroutines needs stacks only for one path.
 *   <li>{@code ready}: all else, first in, first out. It gets a round after every few fresh goroutines.
 * </ol>
 *
 * <p>Invariants. The queues belong to the M for life, not to its P. Only that M adds, so retaking the P needs no
 * agreement with a push in progress: the monitor empties the queues as a thief would, and an M that finds after a push
 * that it has no P empties them too. Each side writes, fences, then reads the other's, so one of them sees the entry.
 * Nothing starves: {@link #endSlice} drains the two last-in, first-out places into {@code ready}.
 */
final class LocalQueues {
    static final int CAPACITY = 256;

    private static final AtomicReferenceFieldUpdater<LocalQueues, @Nullable Work> RUN_NEXT =
            AtomicReferenceFieldUpdater.newUpdater(LocalQueues.class, Work.class, "runNext");
    static final int WARM_BATCH = 16;
    private static final int FRESH_RUN = 32;
    private static final int SHORT_QUEUE = 8;

    final RunQueue urgent;
    final RunQueue fresh;
    final RunQueue ready;

    private final SharedQueue sharedUrgent;
    private final SharedQueue global;
    private final SharedQueue backlog;
    private volatile @Nullable Work runNext;

    // Owner only.
    private final @Nullable Work[] batch;
    private int born;

    @SuppressWarnings("unused") // Written so that the JIT keeps the loads of warm.
    private int warmed;

    private int freshRun;
    private int readyRound;

    LocalQueues(int capacity, SharedQueue sharedUrgent, SharedQueue global, SharedQueue backlog) {
        this.backlog = backlog;
        this.sharedUrgent = sharedUrgent;
        this.global = global;
        urgent = new RunQueue(capacity);
        fresh = new RunQueue(capacity);
        ready = new RunQueue(capacity);
        batch = new Work[capacity / 2];
    }

    /** How much waits outside the run-next slot. */
    int backlog() {
        return urgent.size() + fresh.size() + ready.size();
    }

    @Nullable Work peekNext() {
        return runNext;
    }

    boolean isEmpty() {
        return runNext == null && fresh.isEmpty() && ready.isEmpty() && urgent.isEmpty();
    }

    /** Owner only. Throws {@link OutOfMemoryError}, having added nothing, if the goroutine would not fit. */
    void addFresh(G g) {
        if (!fresh.push(g)) {
            backlog.reserve(batch.length + 1);
            overflow(fresh, backlog, g);
        }
        born++;
    }

    /** Owner only. */
    void add(Work work, Placement placement) {
        if (placement == Placement.URGENT) {
            if (!urgent.push(work)) {
                overflow(urgent, sharedUrgent, work);
            }
        } else if (placement == Placement.NEXT
                || (placement == Placement.BATCHED && ready.size() >= SHORT_QUEUE && fresh.isEmpty())) {
            Work displaced = RUN_NEXT.getAndSet(this, work);
            if (displaced != null) {
                addLast(displaced);
            }
        } else {
            addLast(work);
        }
    }

    /** Owner only. */
    void addLast(Work work) {
        if (!ready.push(work)) {
            overflow(ready, global, work);
        }
    }

    /** Any thread. */
    @Nullable Work takeNext() {
        return runNext == null ? null : RUN_NEXT.getAndSet(this, null);
    }

    /** Owner only: whether the next {@link #poll} hides work for a moment, and so must be followed as a push is. */
    boolean pollHidesWork() {
        return born > 1;
    }

    /** Owner only: the next of {@code fresh} and {@code ready}. */
    @Nullable Work poll() {
        if (pollHidesWork()) {
            fresh.reverseNewest(born);
        }
        born = 0;
        if (readyRound > 0) {
            readyRound--;
            Work work = ready.pollOldest();
            if (work != null) {
                return work;
            }
        }
        Work work = fresh.pollNewest();
        if (work == null) {
            return ready.pollOldest();
        }
        if (++freshRun == FRESH_RUN) {
            freshRun = 0;
            readyRound = ready.size();
        }
        return work;
    }

    /**
     * Owner only: loads the threads and stacks of the goroutines that resume next. Each is a chain of cache misses, and
     * the chains overlap only if they are walked together. Those that ran within this tick of the monitor are warm
     * already.
     */
    void warm(int coarseMillis) {
        RunQueue ring = urgent.isEmpty() ? ready : urgent;
        if (ring.size() >= WARM_BATCH / 2
                && ring.peek(0) instanceof Strand oldest
                && oldest.waitingSince != coarseMillis) {
            int sum = 0;
            for (int i = 0; i < WARM_BATCH; i++) {
                if (ring.peek(i) instanceof Strand strand) {
                    sum += Jdk.warm(strand.thread);
                }
            }
            warmed = sum;
        }
    }

    /** Owner only: takes away the run-next goroutine's head start. */
    void demoteNext() {
        Work next = takeNext();
        if (next != null) {
            addLast(next);
        }
    }

    /**
     * Owner only: moves the run-next goroutine and the oldest unstarted one to {@code ready}. Moving all of the latter
     * would start every pending branch of a tree at once.
     */
    void endSlice() {
        demoteNext();
        Work oldest = fresh.pollOldest();
        if (oldest != null) {
            addLast(oldest);
        }
    }

    /** Owner only: puts everything that could overtake {@code ready} into it. */
    void flatten() {
        demoteNext();
        for (Work work = fresh.pollOldest(); work != null; work = fresh.pollOldest()) {
            addLast(work);
        }
        born = 0;
    }

    /** Owner only: moves a share of a shared queue into {@code ring}, and says whether there was any. */
    boolean refill(RunQueue ring, SharedQueue from, int procs) {
        int share = from.size();
        if (share == 0) {
            return false;
        }
        int count = from.poll(batch, Math.min(Math.min(share / procs + 1, batch.length), ring.room()));
        ring.pushAll(batch, 0, count, ring == fresh);
        return count > 0;
    }

    /** Owner only: moves half of one of the victim's rings here, and says whether there was anything. */
    boolean stealFrom(LocalQueues victim) {
        return steal(victim.urgent, urgent) || steal(victim.fresh, fresh) || steal(victim.ready, ready);
    }

    /** Any thread, with a scratch array of its own: moves everything to the shared queues. */
    void spill(@Nullable Work[] scratch) {
        spill(urgent, sharedUrgent, scratch);
        Work next = takeNext();
        if (next != null) {
            global.add(next);
        }
        spill(ready, global, scratch);
        spill(fresh, global, scratch);
    }

    /** Owner only. */
    void spill() {
        spill(batch);
    }

    private boolean steal(RunQueue from, RunQueue to) {
        int count = to.room() < batch.length ? 0 : from.stealHalf(batch);
        if (count > 0) {
            to.pushAll(batch, 0, count, to == fresh);
        }
        return count > 0;
    }

    private static void spill(RunQueue ring, SharedQueue to, @Nullable Work[] scratch) {
        while (!ring.isEmpty()) {
            int count = ring.stealHalf(scratch);
            if (count > 0) {
                to.addAll(scratch, count);
            } else {
                Thread.onSpinWait(); // A thief is copying.
            }
        }
    }

    private void overflow(RunQueue ring, SharedQueue to, Work work) {
        to.addAll(batch, ring.stealHalf(batch));
        if (!ring.push(work)) {
            to.add(work); // A thief still holds the slots.
        }
    }
}
