package dev.weft.sched;

import dev.weft.internal.diag.Probe;
import dev.weft.internal.sched.Clock;
import dev.weft.internal.sched.Engine;
import dev.weft.internal.sched.Event;
import dev.weft.internal.sched.Failure;
import dev.weft.internal.sched.G;
import dev.weft.internal.sched.Interruption;
import dev.weft.internal.sched.Strand;
import dev.weft.internal.sched.WaitReason;

import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;

/**
 * The wait for a goroutine by its starter.
 *
 * <p>Invariants. This object knows the goroutine only by its id, so that waiting does not hide a deadlock from the
 * collector. The outcome is written before the event fires. A run is watched only once it has lasted a while, so a
 * short one costs nothing.
 */
final class Run<T extends @Nullable Object> {
    private static final long UNWATCHED = 250_000_000;

    final Engine engine;
    private final long start = Clock.nanoTime();
    private final Event ended = new Event();
    private long goroutineId;
    private @Nullable T value;
    private @Nullable Failure failure;
    private volatile @Nullable List<GoroutineInfo> stuck;
    private volatile boolean abandoned;

    private Run(Engine engine) {
        this.engine = engine;
    }

    @SuppressWarnings("NullAway") // The value is what the body returned.
    static <T extends @Nullable Object> T call(Engine engine, Callable<T> body) {
        var run = new Run<T>(engine);
        run.spawn(body);
        run.await();
        List<GoroutineInfo> stuck = run.stuck;
        if (stuck != null) {
            throw new DeadlockException(stuck, engine.failures.since(run.start));
        }
        if (run.failure != null) {
            throw run.failure.rethrow();
        }
        return run.value;
    }

    long goroutineId() {
        return goroutineId;
    }

    /** Ends the wait with a {@link DeadlockException}. */
    void deadlocked(List<GoroutineInfo> goroutines) {
        abandoned = true;
        stuck = goroutines;
        ended.fire();
    }

    private void spawn(Callable<T> body) {
        var main = new Main(body);
        engine.spawn(main);
        goroutineId = main.id();
    }

    private void await() {
        try {
            if (engine.settings.director() != null) {
                ended.await(WaitReason.RUN);
            } else if (!ended.await(WaitReason.RUN, UNWATCHED)) {
                awaitWatched();
            }
        } catch (CancellationException e) {
            abandoned = true;
            Probe.exclusively(() ->
                    engine.registry.forEach(strand -> {
                        if (strand.goroutineId() == goroutineId) {
                            strand.thread().interrupt();
                        }
                    }));
            throw e;
        }
    }

    private void awaitWatched() {
        try {
            Watchdog.add(this);
        } catch (OutOfMemoryError | LinkageError | InternalError e) { // No memory or thread to watch with.
            ended.await(WaitReason.RUN);
            return;
        }
        try {
            ended.await(WaitReason.RUN);
        } finally {
            Watchdog.remove(this);
        }
    }

    private final class Main extends G {
        private final Callable<T> body;

        Main(Callable<T> body) {
            super("main");
            this.body = body;
        }

        @Override
        protected void run() throws Exception {
            Strand.keepThread(); // A waiter that gives up finds this strand, or else has set the flag by now.
            if (!abandoned) {
                value = body.call();
            }
        }

        @Override
        protected void ended(@Nullable Throwable thrown) {
            if (thrown != null && !abandoned) {
                failure = failure(thrown);
            } else if (thrown != null && !Interruption.explains(thrown)) {
                super.ended(thrown);
            }
            ended.fire();
        }
    }
}
