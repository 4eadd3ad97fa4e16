package dev.weft.sync;

import dev.weft.internal.jdk.Jdk;
import dev.weft.internal.sched.Clock;
import dev.weft.internal.sched.Gate;
import dev.weft.internal.sched.M;
import dev.weft.internal.sched.Parker;
import dev.weft.internal.sched.WaitReason;

import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;

/** One role in a {@link Gate}, with the contract of {@link Lock}. */
class GateLock implements Lock {
    private final Gate gate;
    private final WaitReason role;
    private final boolean shared;

    GateLock(Gate gate, WaitReason role) {
        Jdk.require();
        this.gate = gate;
        this.role = role;
        shared = role == WaitReason.READ_LOCK;
    }

    @Override
    public void lock() {
        if (!tryLock()) {
            gate.enter(role, false, Clock.NEVER);
        }
    }

    @Override
    public void lockInterruptibly() throws InterruptedException {
        lockWithin(Clock.NEVER);
    }

    @Override
    public boolean tryLock() {
        M.checkpoint();
        return gate.tryEnter(shared);
    }

    @Override
    public boolean tryLock(long time, TimeUnit unit) throws InterruptedException {
        return lockWithin(Objects.requireNonNull(unit, "unit").toNanos(time));
    }

    /** Never gives way or tests the stack, so that it works in a {@code finally} wherever {@code lock} did. */
    @Override
    public void unlock() {
        gate.exit(shared);
    }

    @Override
    public Condition newCondition() {
        return new Cond(this);
    }

    boolean isHeld() {
        return gate.isHeld(shared);
    }

    private boolean lockWithin(long nanos) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        int outcome = tryLock() ? Gate.ENTERED : nanos > 0 ? gate.enter(role, true, nanos) : Parker.TIMED_OUT;
        return succeeded(outcome);
    }

    /** Turns the outcome of a wait into what {@code java.util.concurrent} gives. */
    static boolean succeeded(int outcome) throws InterruptedException {
        if (outcome == Parker.INTERRUPTED) {
            Thread.interrupted();
            throw new InterruptedException();
        }
        return outcome != Parker.TIMED_OUT;
    }
}
