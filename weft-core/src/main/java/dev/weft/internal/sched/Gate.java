package dev.weft.internal.sched;

import org.jspecify.annotations.Nullable;

import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;

/**
 * The lock behind {@code Mutex} and {@code RWMutex}: one writer or many readers, and one queue for both.
 *
 * <pre>
 * state:  | 31..4 readers | 3 WRITER_QUEUED | 2 STARVING | 1 HEAD_ASLEEP | 0 WRITER |
 * </pre>
 *
 * <p>A running thread may take a free gate ahead of the queue, because handing it to a goroutine that is not running
 * makes every later use cost a switch. A head of the queue that has waited a millisecond and loses that race sets
 * {@code STARVING}, and then only it may enter. A queued writer keeps readers from joining those inside.
 *
 * <p>Invariants. A waiter stays queued until it enters or gives up, and only the head is ever woken. The flags change
 * only under the spin lock, in the same compare-and-set that found the gate taken; so whoever frees the gate either
 * sees {@code HEAD_ASLEEP} and wakes the head, or the head sees it free. A waiter holds up only its goroutine.
 */
public final class Gate extends WaitQueue {
    private static final AtomicIntegerFieldUpdater<Gate> STATE =
            AtomicIntegerFieldUpdater.newUpdater(Gate.class, "state");
    private static final int WRITER = 1;
    private static final int HEAD_ASLEEP = 1 << 1;
    private static final int STARVING = 1 << 2;
    private static final int WRITER_QUEUED = 1 << 3;
    private static final int READER = 1 << 4;
    private static final int HELD = WRITER | -READER;
    private static final int SPINS = 8;
    private static final long STARVATION = 1_000_000;

    /** The result of a wait that ended inside the gate. */
    public static final int ENTERED = 0;

    private volatile int state;
    private int queuedWriters;
    private long writerThread;

    /** An open gate. */
    public Gate() {}

    /** The id of the thread that last entered to write, if a writer is inside; otherwise zero. A hint for dumps. */
    public long writerThread() {
        return (state & WRITER) != 0 ? writerThread : 0;
    }

    /** Whether anybody is inside in that role. */
    public boolean isHeld(boolean shared) {
        return (state & (shared ? -READER : WRITER)) != 0;
    }

    /** Enters if that needs no waiting. */
    public boolean tryEnter(boolean shared) {
        for (int seen = state; admitsNewcomer(seen, shared); seen = state) {
            if (STATE.compareAndSet(this, seen, seen + (shared ? READER : WRITER))) {
                entered(shared);
                return true;
            }
            Crowding.collided();
        }
        return false;
    }

    /** Waits to enter. Returns {@link #ENTERED}, {@link Parker#INTERRUPTED} or {@link Parker#TIMED_OUT}. */
    public int enter(WaitReason reason, boolean interruptible, long nanos) {
        boolean shared = reason == WaitReason.READ_LOCK;
        for (int spin = 0; spin < SPINS && MULTICORE && (state & STARVING) == 0; spin++) {
            backOff(spin);
            if (tryEnter(shared)) {
                Crowding.collided();
                return ENTERED;
            }
        }
        Parker parker = Parker.current();
        long start = parker.nanoTime();
        Waiter waiter = parker.arm();
        waiter.value = shared ? new Reading(this) : this;
        acquire();
        add(waiter);
        queuedWriters += shared ? 0 : 1;
        int outcome = ENTERED;
        for (boolean starving = false; outcome == ENTERED && !enterOrSleep(waiter, shared, starving); ) {
            release();
            if (interruptible) {
                outcome = parker.await(reason, Clock.after(start, nanos));
            } else {
                parker.awaitUninterruptibly(reason);
            }
            starving = parker.nanoTime() - start > STARVATION;
            acquire();
            parker.arm();
        }
        queuedWriters -= shared ? 0 : 1;
        Parker next = leaveQueue(waiter);
        release();
        if (next != null) {
            next.wake(Placement.NEXT);
        }
        return outcome;
    }

    /** Leaves the gate. Any thread may, as in Go. */
    public void exit(boolean shared) {
        int seen;
        do {
            seen = state;
            if ((seen & (shared ? -READER : WRITER)) == 0) {
                throw new IllegalMonitorStateException("The lock is not held");
            }
        } while (!STATE.compareAndSet(this, seen, seen - (shared ? READER : WRITER)));
        if ((seen & HEAD_ASLEEP) != 0 && (seen & -READER) <= READER) {
            wakeHead();
        }
    }

    private static boolean admitsNewcomer(int state, boolean shared) {
        return (state & (shared && (state & WRITER_QUEUED) == 0 ? WRITER | STARVING : HELD | STARVING)) == 0;
    }

    private static boolean admitsHead(int state, boolean shared) {
        return (state & (shared ? WRITER : HELD)) == 0;
    }

    private void entered(boolean shared) {
        touch();
        if (!shared) {
            writerThread = Thread.currentThread().threadId();
        }
    }

    private boolean enterOrSleep(Waiter waiter, boolean shared, boolean starving) {
        boolean head = first() == waiter;
        while (true) {
            int seen = state;
            boolean enters = head && admitsHead(seen, shared);
            int flags = (shared ? 0 : WRITER_QUEUED) | (head ? HEAD_ASLEEP | (starving ? STARVING : 0) : 0);
            if (STATE.compareAndSet(this, seen, enters ? seen + (shared ? READER : WRITER) : seen | flags)) {
                if (enters) {
                    entered(shared);
                }
                return enters;
            }
        }
    }

    /** Returns the new head if it must be woken. */
    private @Nullable Parker leaveQueue(Waiter waiter) {
        boolean wasHead = first() == waiter;
        remove(waiter);
        waiter.value = null;
        Waiter head = first();
        while (true) {
            int seen = state;
            int next = queuedWriters == 0 ? seen & ~WRITER_QUEUED : seen;
            boolean wakes = wasHead && head != null && admitsHead(seen, head.value != this);
            if (wasHead) {
                next = (next & ~(STARVING | HEAD_ASLEEP)) | (head != null && !wakes ? HEAD_ASLEEP : 0);
            }
            if (STATE.compareAndSet(this, seen, next)) {
                return wakes && head != null && head.claim() ? head.parker : null;
            }
        }
    }

    private void wakeHead() {
        acquire();
        if ((state & HEAD_ASLEEP) != 0) { // The bit changes only under the lock.
            STATE.getAndAdd(this, -HEAD_ASLEEP);
        }
        Waiter head = first();
        boolean claimed = head != null && head.claim(); // If not, it is awake, and will enter or pass the turn on.
        release();
        if (head != null && claimed) {
            head.parker.wake(Placement.NEXT);
        }
    }

    /** What a queued reader's waiter holds; a writer's holds the gate itself. */
    public record Reading(Gate gate) {}
}
