package dev.weft.internal.sched;

import dev.weft.internal.jdk.Jdk;

import org.jspecify.annotations.Nullable;

import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;

/**
 * A scheduler's hold on its {@link Poller}, which exists from the first socket on.
 *
 * <p>Invariants. Only the thread that holds the claim collects, delivers or closes, and closing keeps the claim for
 * good. While a socket is registered, an M waits in the poller or the monitor is ticking and polls it.
 */
public final class Network {
    /** The size of an M's buffer, and so the most that one system call moves to or from the heap. */
    public static final int CHUNK = 64 * 1024;

    /** How long the monitor leaves the network unpolled: under one ordinary tick, and many fast ones. */
    private static final long PATIENCE = Monitor.TICK / 2;

    private final Engine engine;
    private final AtomicReference<@Nullable Poller> poller = new AtomicReference<>();
    private final AtomicBoolean claimed = new AtomicBoolean();
    private final AtomicBoolean closed = new AtomicBoolean();
    private final Runnable waker = new Waker();
    private volatile boolean attended;

    /** Set by each poll and cleared by the monitor. A race between them only moves the monitor's next poll. */
    private boolean polled;

    /** Monitor only: when it last knew of a poll. */
    private long polledAt;

    Network(Engine engine) {
        this.engine = engine;
    }

    /** Takes the direct buffer of the caller's M, cleared; null on other threads. Return it before waiting. */
    public static @Nullable ByteBuffer borrowBuffer() {
        M m = M.current();
        if (m == null) {
            return null;
        }
        ByteBuffer buffer = m.socketBuffer;
        m.socketBuffer = null;
        m.inSocketCall = true;
        return buffer != null ? buffer.clear() : ByteBuffer.allocateDirect(CHUNK);
    }

    /** Gives a borrowed buffer to the M that the caller is on now. */
    public static void returnBuffer(ByteBuffer buffer) {
        M m = M.current();
        if (m != null) {
            m.socketBuffer = buffer;
            m.inSocketCall = false;
        }
    }

    /** The poller, if one has been installed. */
    public @Nullable Poller poller() {
        return poller.get();
    }

    /** Installs the poller, unless there is one. If the scheduler has closed meanwhile, the poller is closed too. */
    public boolean install(Poller candidate) {
        boolean installed = poller.compareAndSet(null, candidate);
        if (installed && engine.isClosed()) {
            close();
        }
        return installed;
    }

    /** Call after giving the poller something new to do, if no M is waiting in it. */
    public void activated() {
        engine.monitor.wakeIfDozing();
        if (engine.currentM() == null && isUnattended()) {
            engine.pool.signalLocal(); // One of our own Ms would poll as soon as the caller had parked.
        }
    }

    /** Ends the wait of the M that is in the poller, or else the next such wait. */
    public void wakeUp() {
        Jdk.runPinned(waker);
    }

    /** Whether sockets are registered and no M is waiting for them. */
    boolean isUnattended() {
        Poller installed = poller.get();
        return installed != null && !attended && installed.isActive();
    }

    /**
     * Monitor only: polls if nobody has for a while. Behind a backlog it is in no hurry, since what it found could not
     * run yet, and every socket whose goroutine has still to run would be reported again.
     */
    void tick(long now) {
        long patience = engine.urgent.isEmpty() ? PATIENCE : Turns.SLICE;
        if (!polled && now - polledAt >= patience && !poll() && isUnattended()) {
            engine.pool.signalLocal();
        }
        if (polled) {
            polled = false;
            polledAt = now;
        }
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

    /** Only an M that could run what it finds may wait. Any other would be a thread between sockets and busy Ps. */
    boolean claimToWait(M m) {
        return (m.p != null || engine.pool.idleCount() > 0) && claim();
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

    /** Call after the idle pool has closed, which ends any wait in the poller. */
    void close() {
        Poller installed = poller.get();
        if (installed != null && !closed.getAndSet(true)) {
            while (claimed.getAndSet(true)) {
                Jdk.yieldCarrier();
            }
            Jdk.runPinned(installed::close);
        }
    }

    private boolean claim() {
        if (!isUnattended() || claimed.get() || claimed.getAndSet(true)) {
            return false;
        }
        polled = true;
        return true;
    }

    @SuppressWarnings("NullAway") // Only a claim or the poller itself leads here.
    private Poller installed() {
        return poller.get();
    }

    /** Not a lambda, which an M or the monitor might be the first to link. */
    private final class Waker implements Runnable {
        @Override
        public void run() {
            installed().wakeUp();
        }
    }
}
