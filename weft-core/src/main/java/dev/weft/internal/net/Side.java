package dev.weft.internal.net;

import dev.weft.internal.sched.Clock;
import dev.weft.internal.sched.Engine;
import dev.weft.internal.sched.Gate;
import dev.weft.internal.sched.M;
import dev.weft.internal.sched.Parker;
import dev.weft.internal.sched.WaitReason;
import dev.weft.internal.sched.Waiter;

import org.jspecify.annotations.Nullable;

import java.net.SocketTimeoutException;

/**
 * One direction of an {@link Endpoint}: whose turn it is, its deadline, and whether the poller watches it.
 *
 * <p>Interest in reading outlasts the wait, so that a round trip costs no {@code epoll_ctl}. The price is that a socket
 * with unread data is reported at every poll, so interest is dropped once those reports have cost about as much as
 * dropping and renewing it, and sooner if they keep an M from sleeping. Interest in writing ends at the first report,
 * because a socket is nearly always writable.
 *
 * <p>Invariants. Calls take turns, so there is at most one waiter. The endpoint's lock guards all writes.
 */
public final class Side {
    private static final int MAX_UNHEEDED = 16;

    final int ops;
    volatile long deadline = Clock.NEVER;
    volatile boolean shut;
    boolean interested;

    private final boolean lingers;
    private final Gate turn = new Gate();
    private @Nullable Waiter waiter;
    private int unheeded;

    Side(int ops, boolean lingers) {
        this.ops = ops;
        this.lingers = lingers;
    }

    /** Waits for the caller's turn. Whatever ends the call ahead, a deadline or a close, then ends this one too. */
    public void enter() {
        M.checkpoint();
        if (!turn.tryEnter(false) && turn.enter(WaitReason.NETWORK, true, Clock.NEVER) != Gate.ENTERED) {
            throw Parker.interrupted(WaitReason.NETWORK);
        }
    }

    /** Ends the caller's turn. */
    public void exit() {
        turn.exit(false);
    }

    /** Throws if the caller has been interrupted or the deadline has passed. */
    public void check(String operation) throws SocketTimeoutException {
        if (Thread.currentThread().isInterrupted()) {
            throw Parker.interrupted(WaitReason.NETWORK);
        }
        if (isOverdue()) {
            throw new SocketTimeoutException(operation + " timed out");
        }
    }

    /** Whether the deadline has passed. */
    public boolean isOverdue() {
        long due = deadline;
        return due != Clock.NEVER && Engine.current().nanoTime() >= due;
    }

    /** Whether {@link Endpoint#shut} has been called for this side. */
    public boolean isShut() {
        return shut;
    }

    /** Whether the poller is watching already, so that a wait costs no system call. Only a hint. */
    public boolean isWatched() {
        return interested;
    }

    void expect(Waiter armed) {
        waiter = armed;
        interested = true;
        unheeded = 0;
    }

    void withdraw() {
        waiter = null;
    }

    /** Takes the waiter, and returns its parker if that must now be woken. */
    @Nullable Parker claim() {
        Waiter taken = waiter;
        waiter = null;
        return taken != null && taken.claim() ? taken.parker : null;
    }

    /** As {@link #claim}, when the poller has reported the side ready. */
    @Nullable Parker ready(boolean pollBlocked) {
        Parker waiting = claim();
        if (waiting == null) {
            unheeded += pollBlocked ? MAX_UNHEEDED / 2 : 1;
        }
        interested &= lingers && unheeded < MAX_UNHEEDED;
        return waiting;
    }
}
