package dev.weft.internal.sched;

import org.jspecify.annotations.Nullable;

/** An operation that {@code select} can try, wait for, and give up on. */
public interface Selectable {
    /**
     * What {@link #attempt} returns when the operation would have to wait. Always name it through this interface: the
     * model checker cannot find a constant that a class has inherited from one.
     */
    Object NOT_READY = new Object();

    /** Whether an attempt looks likely to succeed. Takes no lock. */
    boolean looksReady();

    /** As {@link #looksReady}, but cheaper where that reads the clock, and then up to a tick of the monitor late. */
    default boolean looksReadyAtAGlance() {
        return looksReady();
    }

    /** The {@link SpinLock#version} of the lock that guards readiness. */
    int version();

    /** Does the operation and returns its result, if that needs no waiting. */
    @Nullable Object attempt();

    /** Queues the waiter, unless the operation is ready. Waiters of the same parker do not make it so. */
    boolean enqueue(Waiter waiter);

    /** Takes back a waiter that was not the one claimed. */
    void withdraw(Waiter waiter);

    /** The result of the operation, whose waiter was claimed; {@link #NOT_READY} if it was refused after all. */
    @Nullable Object result(Waiter claimed);
}
