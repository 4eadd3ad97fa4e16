package dev.weft.internal.sched;

import dev.weft.internal.jdk.Jdk;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.locks.LockSupport;

/**
 * The waiting side of a thread: park and ready. A wait holds up only the goroutine, unless it is pinned.
 *
 * <p>Invariants. The thread calls {@link #arm}, publishes waiters under their queues' locks, then calls {@code await}.
 * Exactly one compare-and-set moves the outcome on from {@code WAITING}: a waker's claim, or the thread's own on an
 * interrupt or a time-out. That is why an operation happens or throws, never both. A waker wakes after its claim, and
 * the thread tests the outcome before each park, so no wake-up is missed; a late one is merely spurious. The thread
 * withdraws all its other waiters before it arms again, so no claim can reach a later wait.
 */
public abstract class Parker extends Work {
    /** The outcome of a wait that an interrupt ended. The interrupt flag stays set. */
    public static final int INTERRUPTED = -2;

    /** The outcome of a wait whose deadline passed. */
    public static final int TIMED_OUT = -3;

    private static final int WAITING = -1;
    private static final int ABANDONED = -4;
    private static final int MAX_KEPT_WAITERS = 64;
    private static final AtomicIntegerFieldUpdater<Parker> OUTCOME =
            AtomicIntegerFieldUpdater.newUpdater(Parker.class, "outcome");

    private volatile int outcome;
    private @Nullable Waiter waiter;
    private Waiter @Nullable [] waiters;

    /** The thread's innermost cancellation scope; see {@link Interruption}. */
    @Nullable Interruption interruption;

    Parker() {}

    /** The calling thread's parker. */
    public static Parker current() {
        Strand strand = Strand.currentOrNull();
        return strand != null ? strand : ThreadParker.ofCurrentThread();
    }

    /** The exception for a wait that ended with {@link #INTERRUPTED}. */
    public static CancellationException interrupted(WaitReason reason) {
        return new CancellationException("Interrupted in " + reason.words());
    }

    /** Makes the thread runnable. Call it after a successful claim, from any thread. */
    public abstract void wake(Placement placement);

    /** Where the thread goes if it is the last that an event or a close wakes. */
    Placement placementAlone() {
        return Placement.NEXT;
    }

    /** The clock of this thread's deadlines. */
    public abstract long nanoTime();

    /** Notes the start of a wait, or with {@link WaitReason#NONE} its end. */
    abstract void note(WaitReason reason);

    /** Parks once, and says whether the deadline has passed. May return early, but must not throw. */
    abstract boolean parkUntil(long deadline);

    /** Parks once. Must not throw, since waiters are queued and may have been claimed. */
    static void park() {
        try {
            LockSupport.park();
        } catch (StackOverflowError e) {
            Jdk.parkPinned(0);
        }
    }

    /** Begins a wait, and returns the waiter to queue for it. */
    public final Waiter arm() {
        Waiter own = waiter;
        if (own == null) {
            own = new Waiter(this);
            waiter = own;
        }
        OUTCOME.lazySet(this, WAITING); // Published by the release of the queue's lock.
        return own;
    }

    /** Begins a wait on several queues. The waiter at each position has that position as its index. */
    public final Waiter[] arm(int count) {
        Waiter[] all = waiters;
        if (all == null || all.length < count) {
            int kept = all == null ? 0 : all.length;
            all = all == null ? new Waiter[count] : Arrays.copyOf(all, count);
            for (int i = kept; i < count; i++) {
                all[i] = new Waiter(this);
                all[i].index = i;
            }
            waiters = count <= MAX_KEPT_WAITERS ? all : null;
        }
        OUTCOME.lazySet(this, WAITING); // Published by the release of the first queue's lock.
        return all;
    }

    /** Ends the wait from the waiting thread, unless a waker has. */
    public final boolean abandon() {
        return end(ABANDONED);
    }

    /** Whether a claim could still succeed. */
    public final boolean isWaiting() {
        return outcome == WAITING;
    }

    /** What the thread's single waiter holds, read without a lock for dumps. */
    public final @Nullable Object awaited() {
        Waiter own = waiter;
        return own == null ? null : own.value;
    }

    final boolean end(int how) {
        return OUTCOME.compareAndSet(this, WAITING, how);
    }

    /** Waits for a claim and returns its waiter's index, or {@link #INTERRUPTED}. */
    public final int await(WaitReason reason) {
        note(reason);
        int result;
        while ((result = outcome) == WAITING) {
            if (Thread.currentThread().isInterrupted()) {
                end(INTERRUPTED);
            } else {
                park();
            }
        }
        note(WaitReason.NONE);
        return result;
    }

    /** As {@link #await(WaitReason)}, with {@link #TIMED_OUT} once {@link #nanoTime()} reaches the deadline. */
    public final int await(WaitReason reason, long deadline) {
        if (deadline == Clock.NEVER) {
            return await(reason);
        }
        note(reason);
        int result;
        while ((result = outcome) == WAITING) {
            if (Thread.currentThread().isInterrupted()) {
                end(INTERRUPTED);
            } else if (parkUntil(deadline)) {
                end(TIMED_OUT);
            }
        }
        note(WaitReason.NONE);
        return result;
    }

    /** Waits for a claim whatever happens, and keeps any interrupt for afterwards. */
    public final void awaitUninterruptibly(WaitReason reason) {
        note(reason);
        boolean interrupted = false;
        while (outcome == WAITING) {
            interrupted |= Thread.interrupted();
            park();
        }
        note(WaitReason.NONE);
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Waits on the one queue that holds the armed waiter; if interrupted, withdraws it and throws. */
    public final void awaitOrThrow(WaitQueue queue, Waiter armed, WaitReason reason) {
        if (await(reason) == INTERRUPTED) {
            queue.withdraw(armed);
            throw interrupted(reason);
        }
    }

    /** Parks the calling thread for at least {@code nanos}. */
    public static void sleep(long nanos) {
        M.checkpoint();
        if (nanos > 0) {
            Parker parker = current();
            OUTCOME.lazySet(parker, WAITING); // Nobody else can see this wait.
            if (parker.await(WaitReason.SLEEP, Clock.after(parker.nanoTime(), nanos)) == INTERRUPTED) {
                throw interrupted(WaitReason.SLEEP);
            }
        }
    }
}
