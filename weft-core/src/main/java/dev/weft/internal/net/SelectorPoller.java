package dev.weft.internal.net;

import dev.weft.internal.jdk.SocketPollers;
import dev.weft.internal.sched.Engine;
import dev.weft.internal.sched.Poller;
import dev.weft.internal.sched.SpinLock;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedList;
import java.util.Objects;
import java.util.Queue;
import java.util.function.Consumer;

/**
 * One scheduler's selector.
 *
 * <p>Invariants. Only the <em>driver</em>, the thread with the network's claim, touches the selector and its keys;
 * others queue their endpoint as changed. A channel is closed only after it has left the selector, since the selector
 * would otherwise finish the close and take the channel's locks to do so. So the driver never waits for a lock that an
 * unmounted thread holds or is next in line for, and no descriptor is reused while an event can still name it. The two
 * exceptions run pinned: {@link #wakeUp}, and a connect, which closes its channel if it fails.
 *
 * <p>No change is slept through: the driver sets {@code asleep} in the same critical section that finds the queue
 * empty. The lock guards those two, {@code closed} and {@code members}, and is taken after an endpoint's.
 */
@SuppressWarnings("JdkObsolete")
final class SelectorPoller extends SpinLock implements Poller, Consumer<SelectionKey> {
    private final Engine engine;
    private final Selector selector;
    // Linked, as is leaving: an ArrayDeque that has no memory to grow forgets all that it holds.
    private final Queue<Endpoint> changed = new LinkedList<>();
    private volatile int members;
    private volatile boolean asleep;
    private boolean closed;

    // Driver only.
    private final ArrayDeque<Endpoint> ready = new ArrayDeque<>(); // What this forgets is reported again.
    private final Queue<Endpoint> leaving = new LinkedList<>();
    private @Nullable Endpoint unapplied;
    private boolean blocked;

    private SelectorPoller(Engine engine) throws IOException {
        this.engine = engine;
        selector = Selector.open().wakeup(); // Links the native call while there is memory.
    }

    /** The poller of the caller's scheduler; of the default one if that has closed or does not run in real time. */
    static SelectorPoller current() throws IOException {
        Engine engine = Engine.current();
        return of(engine.isClosed() || engine.settings.director() != null ? Engine.shared() : engine);
    }

    private static SelectorPoller of(Engine engine) throws IOException {
        if (engine.network.poller() == null) {
            SocketPollers.await();
            var candidate = new SelectorPoller(engine);
            if (!engine.network.install(candidate)) {
                candidate.selector.close();
            }
        }
        return (SelectorPoller) Objects.requireNonNull(engine.network.poller());
    }

    /**
     * Queues an endpoint whose wishes have changed; {@link #nudge} must follow. Returns false if the poller has closed,
     * and then the channel is not registered.
     */
    boolean offer(Endpoint endpoint, boolean joining) {
        acquire();
        try {
            if (!closed) {
                changed.add(endpoint);
                count(joining ? 1 : 0);
            }
            return !closed;
        } finally {
            release();
        }
    }

    /** Has the queued changes seen to. Called with no lock held. */
    void nudge() {
        if (asleep) {
            engine.network.wakeUp();
        } else {
            engine.network.activated();
        }
    }

    @Override
    public boolean isActive() {
        return members > 0;
    }

    @Override
    public void collect(boolean block) {
        try {
            retry();
            for (Endpoint endpoint = nextChanged(block); endpoint != null; endpoint = nextChanged(block)) {
                apply(endpoint);
            }
            blocked = block && leaving.isEmpty();
            if (blocked) {
                Thread.interrupted(); // An interrupt would turn the sleep into a spin.
                selector.select(this);
            } else {
                selector.selectNow(this);
            }
        } catch (IOException e) {
            throw new UncheckedIOException("The network poller failed", e);
        } finally {
            if (block) {
                asleep = false;
            }
        }
    }

    /** Receives a ready key from the selector. */
    @Override
    public void accept(SelectionKey key) {
        try {
            var endpoint = (Endpoint) key.attachment();
            endpoint.readyOps = key.readyOps();
            ready.add(endpoint);
        } catch (CancelledKeyException _) {
            // Its connect has just failed, so nobody waits.
        }
    }

    @Override
    public boolean deliver() {
        boolean woke = false;
        for (Endpoint endpoint = ready.poll(); endpoint != null; endpoint = ready.poll()) {
            woke |= endpoint.deliver(blocked);
            if (endpoint.losesInterest && unapplied == null) {
                endpoint.losesInterest = false;
                apply(endpoint);
            }
        }
        // One that is still registered was cancelled after the select, or the select failed. The next will drop it.
        while (!leaving.isEmpty() && !leaving.element().channel.isRegistered()) {
            if (leaving.remove().dismiss(this)) {
                acquire();
                count(-1);
                release();
                woke = true;
            }
        }
        return woke;
    }

    @Override
    public void wakeUp() {
        selector.wakeup();
    }

    /** Dismisses every endpoint. Their waiters try again, and join another poller. */
    @Override
    public void close() {
        var all = new ArrayList<>(leaving);
        if (unapplied != null) {
            all.add(unapplied);
        }
        for (SelectionKey key : selector.keys()) {
            all.add((Endpoint) key.attachment());
        }
        try {
            selector.close();
        } catch (IOException _) {
            // The descriptors are gone either way, and held no data.
        }
        acquire();
        closed = true;
        members = 0;
        release();
        all.addAll(changed); // Nobody else touches the queue from here on.
        changed.clear();
        leaving.clear();
        for (Endpoint endpoint : all) {
            endpoint.dismiss(this);
        }
    }

    /** Applies the change that there was no memory for last time. */
    private void retry() {
        Endpoint endpoint = unapplied;
        unapplied = null;
        if (endpoint != null) {
            apply(endpoint);
        }
    }

    private @Nullable Endpoint nextChanged(boolean block) {
        acquire();
        Endpoint endpoint = changed.poll();
        if (endpoint == null && block) {
            asleep = true;
        }
        release();
        return endpoint;
    }

    /** Brings the endpoint's key into line with its wishes. Harmless to repeat. */
    private void apply(Endpoint endpoint) {
        if (endpoint.cancelled) {
            return; // Its closer may already be inside the channel's locks.
        }
        int ops = endpoint.interestOps();
        SelectionKey key = endpoint.key;
        try {
            if (ops == Endpoint.LEAVING) {
                if (key != null) {
                    key.cancel();
                }
                leaving.add(endpoint);
                endpoint.cancelled = true;
            } else if (key == null) {
                endpoint.key = endpoint.channel.register(selector, ops, endpoint);
            } else {
                key.interestOps(ops);
            }
        } catch (ClosedChannelException | CancelledKeyException _) {
            // Its connect has failed, and it is about to leave.
        } catch (OutOfMemoryError e) {
            unapplied = endpoint;
            throw e;
        }
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Written only under the lock.
    private void count(int difference) {
        members += difference;
    }
}
