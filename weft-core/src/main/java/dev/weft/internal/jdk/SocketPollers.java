package dev.weft.internal.jdk;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Starts the JDK's socket pollers on an executor of our choice. They are virtual threads, and would otherwise inherit
 * the scheduler of whichever goroutine first blocked on a JDK socket.
 *
 * <p>This runs in the background to keep it out of start-up. If a goroutine wins the race the pollers run as guests of
 * its scheduler, which passes its guests to the JDK's scheduler when it closes.
 *
 * <p>The same thread opens the native libraries that the monitor will want at some unknown time. Were that to come
 * while sockets had used up the descriptors, their classes would fail to initialise, for good and for the whole JVM.
 */
public final class SocketPollers implements Runnable {
    private static final AtomicBoolean STARTED = new AtomicBoolean();
    private static final CompletableFuture<Boolean> FINISHED = new CompletableFuture<>();

    private SocketPollers() {}

    /** Has the pollers started, once for the JVM. */
    public static void start(Executor executor) {
        if (!STARTED.getAndSet(true)) {
            Thread init = Jdk.newThread(executor, "weft-init", false, new SocketPollers());
            init.start();
            // Its first turn must not wait for busy stock threads. Whichever carrier comes second does nothing.
            Thread.ofPlatform().daemon().name("weft-init").start(Jdk.continuationOf(init));
        }
    }

    /** Waits, even if interrupted, until what {@link #start} began needs no more descriptors. */
    public static void await() {
        FINISHED.join();
    }

    @Override
    public void run() {
        try {
            if (!initialise("sun.nio.ch.Poller")) {
                throw new IllegalStateException("The JDK's socket pollers are not where JDK 25 has them");
            }
            // A runtime image may lack these.
            initialise("java.lang.management.ManagementFactory");
            initialise("com.sun.management.internal.PlatformMBeanProviderImpl");
        } finally {
            FINISHED.complete(true);
        }
    }

    private static boolean initialise(String name) {
        try {
            Class.forName(name, true, null);
            return true;
        } catch (ClassNotFoundException e) {
            return false;
        }
    }
}
