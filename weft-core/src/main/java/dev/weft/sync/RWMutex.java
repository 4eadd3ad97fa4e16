package dev.weft.sync;

import dev.weft.internal.sched.Gate;
import dev.weft.internal.sched.WaitReason;

import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;

/**
 * A lock for many readers or one writer, otherwise like {@link Mutex}. A waiting writer keeps new readers from joining
 * those inside, so a reader must not take the read lock twice.
 */
public final class RWMutex implements ReadWriteLock {
    private final Gate gate = new Gate();
    private final Lock readLock = new GateLock(gate, WaitReason.READ_LOCK);
    private final Lock writeLock = new GateLock(gate, WaitReason.WRITE_LOCK);

    /** A free lock. */
    public RWMutex() {}

    @Override
    public Lock readLock() {
        return readLock;
    }

    @Override
    public Lock writeLock() {
        return writeLock;
    }
}
