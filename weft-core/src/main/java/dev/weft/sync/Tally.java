package dev.weft.sync;

import dev.weft.internal.sched.Event;
import dev.weft.internal.sched.SpinLock;
import dev.weft.internal.sched.WaitReason;

import org.jspecify.annotations.Nullable;

import java.util.concurrent.atomic.AtomicLongFieldUpdater;

/**
 * A count that threads can wait to see reach zero, any number of times.
 *
 * <pre>
 * state:  | 63..1 count | 0 AWAITED |
 * </pre>
 *
 * <p>Invariant: {@code AWAITED} is set exactly when {@code zero} is, and both change only under the lock. So the step
 * to zero releases those who were waiting then, and nobody who waits for a later round.
 */
final class Tally extends SpinLock {
    private static final AtomicLongFieldUpdater<Tally> STATE = AtomicLongFieldUpdater.newUpdater(Tally.class, "state");
    private static final long AWAITED = 1;

    private volatile long state;
    private @Nullable Event zero;

    long count() {
        return state >> 1;
    }

    /** Adds one, and returns the count before. */
    long increment() {
        return STATE.getAndAdd(this, 2L) >> 1;
    }

    /** Returns the count before, or -1, having changed nothing, if the count would fall below zero. */
    long add(long delta) {
        while (true) {
            long seen = state;
            long next = seen + 2 * delta;
            if (next < 0) {
                return -1;
            }
            if (next == AWAITED ? finishRound(seen) : STATE.compareAndSet(this, seen, next)) {
                return seen >> 1;
            }
        }
    }

    private boolean finishRound(long seen) {
        acquire();
        Event reached = STATE.compareAndSet(this, seen, 0L) ? zero : null;
        if (reached != null) {
            zero = null;
        }
        release();
        if (reached != null) {
            reached.fire();
        }
        return reached != null;
    }

    /** Waits for zero, or throws if interrupted. */
    void await(WaitReason reason) {
        if (count() == 0) {
            return;
        }
        var spare = new Event();
        acquire();
        long seen = state;
        while (seen != 0 && !STATE.compareAndSet(this, seen, seen | AWAITED)) {
            seen = state;
        }
        if (seen != 0 && zero == null) {
            zero = spare;
        }
        Event reached = zero;
        release();
        if (reached != null) {
            reached.await(reason);
        }
    }
}
