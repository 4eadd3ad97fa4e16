package dev.weft.internal.sched;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.lang.invoke.MethodHandles;
import java.nio.channels.ClosedByInterruptException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;

/**
 * Loads what a wake-up, a failure or the scheduler's own threads need, while there is memory. The JVM allocates when a
 * class loader first names a class, even in a {@code catch} clause, and when a {@code VarHandle} call first runs.
 * Halfway through a wake-up that would lose it, and an initialiser that fails does so for good. So these paths keep to
 * the classes here, and to field updaters, which link without allocating.
 */
final class Preload {
    private static final Class<?>[] CLASSES = {
        CancellationException.class,
        ClosedByInterruptException.class,
        CompletionException.class,
        Crowding.class,
        Error.class,
        Exception.class,
        Failure.class,
        Headroom.class,
        InternalError.class,
        InterruptedException.class,
        InterruptedIOException.class,
        Interruption.class,
        IOException.class,
        LinkageError.class,
        LocalQueues.class,
        LockSupport.class,
        M.class,
        OutOfMemoryError.class,
        Placement.class,
        Requests.class,
        RunQueue.class,
        RuntimeException.class,
        StackOverflowError.class,
        Strand.class,
        ThreadLocalRandom.class,
        Timer.class,
        Tracer.class,
        Watch.Demand.class
    };

    private Preload() {}

    static void ensure() {
        for (Class<?> each : CLASSES) {
            try {
                MethodHandles.lookup().ensureInitialized(each);
            } catch (IllegalAccessException e) {
                throw new LinkageError(each.getName(), e);
            }
        }
    }
}
