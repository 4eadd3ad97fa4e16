package dev.weft.internal.net;

import dev.weft.internal.sched.Clock;
import dev.weft.internal.sched.Gate;
import dev.weft.internal.sched.Parker;
import dev.weft.internal.sched.Placement;
import dev.weft.internal.sched.SpinLock;
import dev.weft.internal.sched.WaitReason;
import dev.weft.internal.sched.Waiter;

import org.jspecify.annotations.Nullable;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.util.Objects;

/**
 * A non-blocking channel's place in a poller: Go's pollDesc. It joins the poller of whoever first has to wait, and
 * leaves when it is closed or that poller is.
 *
 * <p>Invariants. The lock guards the poller, the closer, and the waiter and interest of each {@link Side}. A waiter is
 * claimed only under the lock, by whoever takes it from its place. While a side has a waiter it is interested, and the
 * poller's key says so or the endpoint is in the poller's queue; either way the poller holds the waiting goroutine
 * strongly. Readiness is level-triggered, so an event that finds no waiter need not be remembered, and a wake-up means
 * only "try again". The first closer holds a gate until the descriptor is released, and later ones pass through it.
 */
public final class Endpoint extends SpinLock {
    /** What {@link #interestOps} gives once the endpoint is closed. */
    static final int LEAVING = -1;

    /** Reading or accepting. */
    public final Side in;

    /** Writing or connecting. */
    public final Side out;

    final SelectableChannel channel;

    // These belong to the driver of the endpoint's poller.
    @Nullable SelectionKey key;
    int readyOps;
    boolean losesInterest;
    boolean cancelled;

    private final Closeable resource;
    private volatile @Nullable SelectorPoller poller;
    private volatile @Nullable Gate closing;
    private @Nullable Waiter closer;

    /** Takes over a channel, which must be made non-blocking before its first wait. */
    public Endpoint(SelectableChannel channel) {
        this(channel, channel);
    }

    /** Takes over a channel that is closed by closing {@code resource}. */
    public Endpoint(SelectableChannel channel, Closeable resource) {
        this.channel = channel;
        this.resource = resource;
        in = new Side(channel.validOps() & (SelectionKey.OP_READ | SelectionKey.OP_ACCEPT), true);
        out = new Side(channel.validOps() & (SelectionKey.OP_WRITE | SelectionKey.OP_CONNECT), false);
    }

    /** Opens the caller's poller now, so that a later wait does not need descriptors when there may be none. */
    public static void preparePoller() throws IOException {
        SelectorPoller.current();
    }

    /** Whether {@link #close} has been called. */
    public boolean isClosed() {
        return closing != null;
    }

    /** Sets a deadline on the waiters' clock, and makes a call that is waiting look at it. */
    public void setDeadline(Side side, long deadline) {
        acquire();
        side.deadline = deadline;
        Parker waiting = side.claim();
        release();
        wake(waiting, Placement.LAST);
    }

    /** Ends the present wait on a side, and all later ones. */
    public void shut(Side side) {
        acquire();
        side.shut = true;
        Parker waiting = side.claim();
        release();
        wake(waiting, Placement.LAST);
    }

    /**
     * Waits until the side may be ready, its deadline passes or changes, the endpoint closes or the caller is
     * interrupted. The caller, who has the side's turn, finds out which.
     */
    public void await(Side side) throws IOException {
        SelectorPoller known = poller;
        SelectorPoller candidate = known != null ? known : SelectorPoller.current();
        Parker parker = Parker.current();
        SelectorPoller told = null;
        boolean refused = false;
        long deadline;
        acquire();
        try {
            if (isClosed() || side.shut) {
                return;
            }
            if (!side.interested) {
                SelectorPoller home = poller;
                told = home != null ? home : candidate;
                refused = !told.offer(this, home == null);
                poller = refused ? home : told;
            }
            if (!refused) {
                side.expect(parker.arm());
            }
            deadline = side.deadline;
        } finally {
            release();
        }
        if (told != null && refused) {
            dismiss(told); // The poller is about to, but the caller need not spin until then.
            return;
        }
        if (told != null) {
            told.nudge();
        }
        if (parker.await(WaitReason.NETWORK, deadline) < 0) {
            acquire();
            side.withdraw();
            release();
        }
    }

    /** Returns once the channel is closed, whoever closes it, and says whether this call did. */
    public boolean close() throws IOException {
        Gate gate = closing;
        if (gate == null) {
            gate = new Gate();
            gate.tryEnter(false);
            try {
                if (leave(gate)) {
                    resource.close();
                    return true;
                }
            } finally {
                gate.exit(false);
            }
            gate = Objects.requireNonNull(closing);
        }
        if (!gate.tryEnter(false)) {
            gate.enter(WaitReason.NETWORK, false, Clock.NEVER);
        }
        gate.exit(false);
        return false;
    }

    /** Unless another closer came first, wakes the waiters and waits for the poller to let go. */
    private boolean leave(Gate held) {
        Parker parker = Parker.current();
        SelectorPoller home;
        Parker reader;
        Parker writer;
        acquire();
        try {
            if (isClosed()) {
                return false;
            }
            home = poller;
            Waiter waiter = parker.arm();
            if (home != null && home.offer(this, false)) {
                closer = waiter;
            } else {
                home = null;
                parker.abandon();
            }
            closing = held;
            reader = in.claim();
            writer = out.claim();
        } finally {
            release();
        }
        wake(reader, Placement.LAST);
        wake(writer, Placement.LAST);
        if (home != null) {
            home.nudge();
            parker.awaitUninterruptibly(WaitReason.NETWORK);
        }
        return true;
    }

    /** What the key should be interested in, or {@link #LEAVING}. */
    int interestOps() {
        acquire();
        int ops = isClosed() ? LEAVING : (in.interested ? in.ops : 0) | (out.interested ? out.ops : 0);
        release();
        return ops;
    }

    /** Wakes whoever waits for {@link #readyOps}, and says whether anybody did. */
    boolean deliver(boolean pollBlocked) {
        acquire();
        Parker reader = ready(in, pollBlocked);
        Parker writer = ready(out, pollBlocked);
        release();
        wake(reader, Placement.URGENT);
        wake(writer, Placement.URGENT);
        return reader != null || writer != null;
    }

    /** Ends the endpoint's time in a poller that has deregistered it. Says whether it was still a member. */
    @SuppressWarnings("ReferenceEquality")
    boolean dismiss(SelectorPoller from) {
        acquire();
        if (poller != from) {
            release();
            return false;
        }
        Parker leaver = closer != null && closer.claim() ? closer.parker : null;
        closer = null;
        Parker reader = in.claim();
        Parker writer = out.claim();
        poller = null;
        key = null;
        in.interested = false;
        out.interested = false;
        release();
        wake(leaver, Placement.URGENT);
        wake(reader, Placement.URGENT);
        wake(writer, Placement.URGENT);
        return true;
    }

    private @Nullable Parker ready(Side side, boolean pollBlocked) {
        if ((readyOps & side.ops) == 0) {
            return null;
        }
        Parker waiting = side.ready(pollBlocked);
        losesInterest |= !side.interested;
        return waiting;
    }

    private static void wake(@Nullable Parker parker, Placement placement) {
        if (parker != null) {
            parker.wake(placement);
        }
    }
}
