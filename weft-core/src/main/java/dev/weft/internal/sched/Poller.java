package dev.weft.internal.sched;

/**
 * A source of socket readiness that the scheduler drives. {@link Network} lets one thread at a time collect and
 * deliver, always an M on its own stack or the monitor.
 */
public interface Poller {
    /** Whether any socket is registered. Cheap: idle Ms and the monitor ask often. */
    boolean isActive();

    /** Finds ready sockets, if {@code block} waiting for one or for {@link #wakeUp}, and keeps them for delivery. */
    void collect(boolean block);

    /** Wakes, with {@link Placement#URGENT}, the waiters of what was collected; says whether there were any. */
    boolean deliver();

    /** Ends the current or the next blocking {@link #collect}. Called from any thread, pinned. */
    void wakeUp();

    /**
     * Called once, pinned and with the claim, when the scheduler has closed. Sockets that are open must go on working.
     */
    void close();
}
