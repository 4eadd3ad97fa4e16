package dev.weft.internal.sched;

import org.jspecify.annotations.Nullable;

/**
 * A {@link Parker}'s place in one {@link WaitQueue}. A select has one for each case.
 *
 * <p>Invariant: while queued, the fields belong to the queue's lock. They return to the parker once it has been claimed
 * through this waiter, or has held that lock since its wait ended.
 */
public final class Waiter {
    /** Who waits. */
    public final Parker parker;

    /** What a sender offers, a receiver is given, or a lock waiter waits for. */
    public @Nullable Object value;

    /** The outcome that a claim through this waiter gives the wait. */
    public int index;

    @Nullable Waiter previous;
    @Nullable Waiter next;

    Waiter(Parker parker) {
        this.parker = parker;
    }

    /** Ends the wait in this waiter's favour, unless it has ended. The winner must then wake the parker. */
    public boolean claim() {
        return parker.end(index);
    }

    /** The waiter behind this one. */
    public @Nullable Waiter next() {
        return next;
    }

    /** Takes the value, leaving nothing for the collector to keep. */
    public @Nullable Object take() {
        Object taken = value;
        value = null;
        return taken;
    }
}
