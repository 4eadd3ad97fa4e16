package dev.weft.internal.sched;

import dev.weft.internal.jdk.Jdk;

import org.jspecify.annotations.Nullable;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;

/**
 * A scheduler's hold on its {@link Poller}, which exists from the first socket on.
 *
 * <p>Invariants. Only the thread that holds the claim collects or delivers. While a socket is registered, an M waits in
 * the poller or the monitor is ticking and polls it.
 */
public final class Network {
    private final Engine engine;
    private final AtomicReference<@Nullable Poller> poller = new AtomicReference<>();
    private final AtomicBoolean claimed = new AtomicBoolean();
    private volatile boolean attended;

    /** Counts polls, so that the monitor can tell when there has been none. Written under the claim. */
    int polls;

    Network(Engine engine) {
        this.engine = engine;
    }

    /** The poller, if one has been installed. */
    public @Nullable Poller poller() {
        return poller.get();
    }

    /** Installs the poller, unless there is one. The caller must then check that the scheduler has not closed. */
    public boolean install(Poller candidate) {
        return poller.compareAndSet(null, candidate);
    }

    /** Call after the poller has become active. */
    public void activated() {
        engine.monitor.wakeIfDozing();
    }

    /** Whether sockets are registered and no M is waiting for them. */
    boolean isUnattended() {
        Poller installed = poller.get();
        return installed != null && !attended && installed.isActive();
    }

    /** Delivers whatever is ready now, and says whether there was anything. */
    boolean poll() {
        if (!claim()) {
            return false;
        }
        try {
            installed().collect(false);
            return installed().deliver();
        } finally {
            claimed.set(false);
        }
    }

    boolean claim() {
        if (!isUnattended() || claimed.get() || claimed.getAndSet(true)) {
            return false;
        }
        polls++;
        return true;
    }

    /** Blocks in the poller. Needs the claim. */
    void await() {
        attended = true;
        try {
            installed().collect(true);
        } finally {
            attended = false;
        }
    }

    void deliverAndRelease() {
        try {
            installed().deliver();
        } finally {
            claimed.set(false);
        }
    }

    void wakeUp() {
        Jdk.runPinned(installed()::wakeUp);
    }

    void close() {
        Poller installed = poller.get();
        if (installed != null) {
            installed.close();
        }
    }

    @SuppressWarnings("NullAway") // Only a claim leads here, and a claim needs a poller.
    private Poller installed() {
        return poller.get();
    }
}
