package dev.weft.verify;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Assertions and waits that use nothing of Weft's, for programs that also run outside JUnit. */
public final class Checks {
    /** How long nothing may happen before that counts as a hang. */
    public static final long STALL_NANOS = TimeUnit.SECONDS.toNanos(Long.getLong("weft.verify.stallSeconds", 30));

    private static Object published;

    private Checks() {}

    /**
     * Makes the model checker switch threads inside the object and all that it reaches. Lincheck does not look into a
     * Java lambda, so it takes an object that threads only capture for one that is not shared, and explores nothing.
     */
    public static <T> T shared(T object) {
        published = object;
        return object;
    }

    public static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new AssertionError(otherwise);
        }
    }

    /** Polls until the condition holds. */
    public static void await(BooleanSupplier condition, String what) {
        for (long start = System.nanoTime(); !condition.getAsBoolean(); ) {
            if (System.nanoTime() - start > STALL_NANOS) {
                throw new AssertionError("Waited in vain for " + what);
            }
            LockSupport.parkNanos(100_000);
        }
    }

    public static void awaitWaiting(Thread thread) {
        await(() -> thread.getState() == Thread.State.WAITING, "a thread to wait");
    }

    /** Runs each actor on a new platform thread, waits for all, and throws what any threw. */
    public static void inParallel(Runnable... actors) {
        var threads = new Thread[actors.length];
        for (int i = 0; i < actors.length; i++) {
            threads[i] = new Thread(actors[i]);
        }
        inParallel(threads);
    }

    /** As above, for actors that need each other's threads. */
    public static void inParallel(Thread... threads) {
        var failure = new AtomicReference<Throwable>();
        for (Thread thread : threads) {
            thread.setUncaughtExceptionHandler((_, thrown) -> failure.compareAndSet(null, thrown));
            thread.start();
        }
        try {
            for (Thread thread : threads) {
                thread.join();
            }
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
        if (failure.get() != null) {
            throw new AssertionError(failure.get());
        }
    }
}
