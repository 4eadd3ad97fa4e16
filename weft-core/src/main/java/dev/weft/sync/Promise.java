package dev.weft.sync;

import dev.weft.chan.Case;
import dev.weft.chan.impl.Signal;
import dev.weft.internal.jdk.Jdk;
import dev.weft.internal.sched.Engine;
import dev.weft.internal.sched.Failure;
import dev.weft.internal.sched.G;
import dev.weft.internal.sched.Interruption;
import dev.weft.internal.sched.M;
import dev.weft.internal.sched.WaitReason;

import org.jspecify.annotations.Nullable;

import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;

/**
 * The result of a goroutine. A failure that nobody reads goes to the uncaught-exception handler when the promise is
 * collected.
 *
 * @param <T> the result
 */
public final class Promise<T extends @Nullable Object> {
    // Invariants. The signal's lock guards the outcome, the stage and the source; the outcome is set once, before the
    // signal fires. A source is stopped by whoever cancels, or never starts because the promise is settled.

    private final Signal done = new Signal();
    private boolean settled;
    private boolean cancelled;
    private @Nullable T value;
    private @Nullable Failure failure;
    private @Nullable CompletableFuture<T> stage;

    /** What to stop on a cancel: an {@link Interruption} or a {@link Future}. */
    private @Nullable Object source;

    Promise() {
        Jdk.require();
    }

    /** Starts the task as a goroutine. {@code Weft.async} is the same. */
    public static <T extends @Nullable Object> Promise<T> start(Callable<T> task) {
        var job = new Job<>(Objects.requireNonNull(task, "task"));
        Engine.go(job);
        return job.promise;
    }

    /** A promise that is settled with the stage. Cancelling it cancels the stage too, if that is a {@link Future}. */
    public static <T extends @Nullable Object> Promise<T> from(CompletionStage<? extends T> stage) {
        Objects.requireNonNull(stage, "stage");
        var promise = new Promise<T>();
        promise.source = stage;
        var _ =
                stage.whenComplete((result, thrown) -> {
                    Throwable cause =
                            thrown instanceof CompletionException && thrown.getCause() != null
                                    ? thrown.getCause()
                                    : thrown;
                    promise.settle(result, cause == null ? null : Failure.known(cause), false);
                });
        return promise;
    }

    /**
     * Waits, and returns the result or throws the failure, a checked one inside a {@link CompletionException}.
     *
     * @throws CancellationException if the promise was cancelled, or the caller is interrupted while waiting
     */
    @SuppressWarnings("NullAway") // The value is what the task returned.
    public T await() {
        M.checkpoint();
        done.await(WaitReason.PROMISE);
        if (failure != null) {
            throw failure.rethrow();
        }
        if (cancelled) {
            throw cancellation();
        }
        return value;
    }

    /** The case that is ready once {@link #await} would not wait. */
    public Case<Void> done() {
        return done;
    }

    /** Whether {@link #await} would not wait. */
    public boolean isDone() {
        M.checkpoint();
        return done.looksReady();
    }

    /**
     * Settles the promise as cancelled and interrupts its goroutine, without waiting for that to end. Returns false,
     * and does nothing, if the promise was already settled.
     */
    public boolean cancel() {
        return !isDone() && settle(null, hasStage() ? Failure.known(cancellation()) : null, true);
    }

    /** A stage that completes with this promise, and takes over the duty to read its failure. */
    public CompletionStage<T> toCompletionStage() {
        return toCompletableFuture();
    }

    /** A future that completes with this promise; cancelling it cancels the promise. */
    public CompletableFuture<T> toCompletableFuture() {
        M.checkpoint();
        var future = new CompletableFuture<T>();
        done.acquire();
        boolean late = settled;
        CompletableFuture<T> shared = late || stage == null ? future : stage;
        stage = late ? null : shared;
        done.release();
        if (late) {
            complete(future);
        } else if (shared == future) {
            var _ =
                    future.whenComplete((_, _) -> {
                        if (future.isCancelled()) {
                            cancel();
                        }
                    });
        }
        return shared;
    }

    /** Runs the task in the caller so that {@link #cancel} interrupts it, unless it has been cancelled. */
    @SuppressWarnings("NullAway") // The result of a cancelled promise is never used.
    T compute(Callable<T> task) throws Exception {
        Interruption scope = Interruption.enter();
        try {
            done.acquire();
            boolean wanted = !settled;
            source = wanted ? scope : null;
            done.release();
            return wanted ? task.call() : null;
        } catch (Exception e) {
            if (wasCancelled() && Interruption.explains(e)) {
                return null;
            }
            throw e;
        } finally {
            scope.exit();
        }
    }

    /** A stage needs memory to hear of a cancel, so a full heap must refuse that before anything has changed. */
    private boolean hasStage() {
        done.acquire();
        boolean result = stage != null || source instanceof Future;
        done.release();
        return result;
    }

    private boolean wasCancelled() {
        done.acquire();
        boolean result = cancelled;
        done.release();
        return result;
    }

    /** Returns false if the promise was already settled. */
    boolean settle(@Nullable T result, @Nullable Failure outcome, boolean cancelling) {
        done.acquire();
        boolean first = !settled;
        CompletableFuture<T> dependent = stage;
        Object running = source;
        if (first) {
            settled = true;
            cancelled = cancelling;
            value = result;
            failure = outcome;
            stage = null;
            source = null;
        }
        done.release();
        done.fire();
        if (first && cancelling) {
            stop(running);
        }
        if (first && dependent != null) {
            complete(dependent);
        }
        return first;
    }

    /** Made late where it can be: most cancelled promises have no reader, and a stack trace is most of the cost. */
    private static CancellationException cancellation() {
        return new CancellationException("The promise was cancelled");
    }

    private static void stop(@Nullable Object running) {
        if (running instanceof Interruption scope) {
            scope.fire();
        } else if (running instanceof Future<?> future) {
            try {
                future.cancel(true);
            } catch (UnsupportedOperationException e) {
                // A minimal stage is a Future that refuses; the promise is cancelled all the same.
            }
        }
    }

    @SuppressWarnings("NullAway") // The value is what the task returned.
    private void complete(CompletableFuture<T> future) {
        if (failure != null) {
            future.completeExceptionally(failure.read());
        } else if (cancelled) {
            future.completeExceptionally(cancellation());
        } else {
            future.complete(value);
        }
    }

    private static final class Job<T extends @Nullable Object> extends G {
        final Promise<T> promise = new Promise<>();
        private final Callable<T> task;
        private @Nullable T result;

        Job(Callable<T> task) {
            super(null);
            this.task = task;
        }

        @Override
        protected void run() throws Exception {
            result = promise.compute(task);
        }

        @Override
        protected void ended(@Nullable Throwable thrown) {
            Failure failure = thrown == null ? null : failure(thrown);
            if (!promise.settle(result, failure, false) && failure != null) {
                super.ended(failure.read());
            }
        }
    }
}
