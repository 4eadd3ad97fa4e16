package dev.weft.sync;

import dev.weft.internal.sched.Gate;
import dev.weft.internal.sched.WaitReason;

import java.util.concurrent.locks.Lock;

/**
 * Go's mutex as a {@link Lock}. It is not reentrant and has no owner: locking it twice waits for an unlock, and any
 * thread may unlock it. Unlocking a free mutex throws {@link IllegalMonitorStateException}.
 *
 * <p>A running thread may overtake waiters, but not one that has waited for more than a millisecond and been overtaken
 * already, so nobody starves. {@code newCondition()} is Go's {@code Cond}: signalling does not need the lock, and there
 * are no spurious wake-ups.
 */
public final class Mutex extends GateLock implements Lock {
    /** A free mutex. */
    public Mutex() {
        super(new Gate(), WaitReason.MUTEX);
    }
}
