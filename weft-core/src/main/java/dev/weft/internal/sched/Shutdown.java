package dev.weft.internal.sched;

import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * Closes a scheduler. Every step is harmless to repeat, so two threads may close at once.
 *
 * <p>No goroutine escapes the interrupt: {@code closing} is set before the registry is read, and a strand reads it
 * after it has been registered and before each goroutine.
 */
final class Shutdown {
    private static final long GOROUTINE_PATIENCE = 5_000_000_000L;
    private static final long THREAD_PATIENCE = 1_000_000_000L;

    private final Engine engine;
    private boolean interrupted;

    Shutdown(Engine engine) {
        this.engine = engine;
    }

    void run() {
        M.checkpoint();
        if (engine.isClosed()) {
            return;
        }
        Strand own = Strand.currentOrNull();
        int callers = own != null && own.engine == engine ? 1 : 0;
        engine.closing = true;
        engine.registry.forEach(strand -> {
            if (strand != own) {
                strand.thread.interrupt();
            }
        });
        await(GOROUTINE_PATIENCE, () -> engine.goroutines() <= callers);

        engine.pool.close();
        engine.stopProcs(0);
        engine.urgent.close();
        engine.global.close();
        engine.backlog.close();
        engine.computing.close();
        engine.timers.close();
        engine.network.close();
        engine.monitor.wake();

        await(THREAD_PATIENCE, () -> !engine.monitor.isAlive() && engine.threads.haveEnded(own));
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Polls, which keeps a count of living goroutines off their fast path. */
    private void await(long patience, BooleanSupplier done) {
        long deadline = Clock.nanoTime() + patience;
        for (long pause = 20_000; !done.getAsBoolean() && Clock.nanoTime() < deadline; ) {
            interrupted |= Thread.interrupted();
            LockSupport.parkNanos(pause);
            pause = Math.min(2 * pause, Turns.SLICE);
        }
    }
}
