package dev.weft.net;

import dev.weft.internal.sched.Engine;
import dev.weft.internal.sched.Poller;
import dev.weft.sched.Scheduler;
import dev.weft.support.Rig;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;

/** The two ends of a loopback connection, and what the socket tests share. */
record Pair(Conn near, Conn far) implements AutoCloseable {
    static final InetSocketAddress LOOPBACK = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    /** More than the system buffers for a {@link #narrow} pair. */
    static final int FLOOD = 2 << 20;

    static Pair open() throws IOException {
        try (var listener = Listener.listen(LOOPBACK)) {
            return through(listener);
        }
    }

    static Pair through(Listener listener) throws IOException {
        return new Pair(Conn.dial(listener.address()), listener.accept());
    }

    static Pair narrow() throws IOException {
        Pair pair = open();
        for (Conn conn : new Conn[] {pair.near, pair.far}) {
            conn.setOption(StandardSocketOptions.SO_SNDBUF, 128 << 10);
            conn.setOption(StandardSocketOptions.SO_RCVBUF, 128 << 10);
        }
        return pair;
    }

    static byte[] noise(int length) {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        return bytes;
    }

    /** Starts the call as a goroutine and waits until it has parked. The outcome is its result or its exception. */
    static Blocked blocked(Scheduler scheduler, Callable<Object> call) {
        var outcome = new CompletableFuture<Object>();
        Thread thread = Rig.parked(scheduler, () -> outcome.complete(outcomeOf(call)));
        return new Blocked(thread, outcome);
    }

    static Object outcomeOf(Callable<Object> call) {
        try {
            return call.call();
        } catch (Exception e) {
            return e;
        }
    }

    /** Whether any socket is registered with the calling goroutine's scheduler. */
    static boolean anyRegistered() {
        Poller poller = Engine.current().network.poller();
        return poller != null && poller.isActive();
    }

    @Override
    public void close() throws IOException {
        near.close();
        far.close();
    }

    record Blocked(Thread thread, CompletableFuture<Object> outcome) {
        Object await() throws Exception {
            return outcome.get();
        }
    }
}
