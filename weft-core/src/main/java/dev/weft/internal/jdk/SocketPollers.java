package dev.weft.internal.jdk;

import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Starts the JDK's socket pollers from a platform thread. They are virtual threads, and would otherwise inherit the
 * scheduler of whichever goroutine first blocked on a JDK socket.
 *
 * <p>This runs in the background to keep it out of start-up. If a goroutine wins the race the pollers run as guests of
 * its scheduler, which passes its guests to the JDK's scheduler when it closes.
 */
public final class SocketPollers implements Runnable {
    private static final AtomicBoolean STARTED = new AtomicBoolean();

    private SocketPollers() {}

    /** Has the pollers started, once for the JVM. */
    public static void start() {
        if (!STARTED.getAndSet(true)) {
            Thread.ofPlatform().daemon().name("weft-init").start(new SocketPollers());
        }
    }

    @Override
    public void run() {
        try {
            Class.forName("sun.nio.ch.Poller", true, null);
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException("The JDK's socket pollers are not where JDK 25 has them", e);
        }
    }
}
