package dev.weft.sched;

import dev.weft.internal.sched.Engine;
import dev.weft.internal.sched.Event;
import dev.weft.internal.sched.Failure;
import dev.weft.internal.sched.G;
import dev.weft.internal.sched.Interruption;
import dev.weft.internal.sched.Strand;
import dev.weft.internal.sched.WaitReason;

import org.jspecify.annotations.Nullable;

import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;

/**
 * A goroutine whose starter waits for it.
 *
 * <p>Invariant: the waiter reaches neither the body nor the goroutine's thread, so that waiting does not hide a
 * deadlock from the collector. The outcome is written before the event fires.
 */
final class Run<T extends @Nullable Object> extends G {
    private final Event ended = new Event();
    private @Nullable Callable<T> body;
    private @Nullable T value;
    private @Nullable Failure failure;
    private volatile boolean abandoned;

    private Run(Callable<T> body) {
        super("main");
        this.body = body;
    }

    @SuppressWarnings("NullAway") // The value is what the body returned.
    static <T extends @Nullable Object> T call(Engine engine, Callable<T> body) {
        var run = new Run<>(body);
        engine.spawn(run);
        run.await(engine);
        if (run.failure != null) {
            throw run.failure.rethrow();
        }
        return run.value;
    }

    private void await(Engine engine) {
        try {
            ended.await(WaitReason.RUN);
        } catch (CancellationException e) {
            abandoned = true;
            engine.registry.forEach(strand -> {
                if (strand.goroutine() == this) {
                    strand.thread().interrupt();
                }
            });
            throw e;
        }
    }

    @Override
    protected void run() throws Exception {
        Callable<T> taken = body;
        body = null;
        Strand.keepThread(); // A waiter that gives up finds this strand, or else has set the flag by now.
        if (taken != null && !abandoned) {
            value = taken.call();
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
