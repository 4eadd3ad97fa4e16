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
 * collected. Outside a goroutine, converting to or from a stage may start the default scheduler.
 *
 * @param <T> the result
 */
public final class Promise<T extends @Nullable Object> {
    // Invariants. The signal's lock guards the outcome, the stage and the source; the outcome is set once, before the
    // signal fires. Whoever sets it takes the stage and the source, which are null from then on. A source is stopped by
    // whoever cancels, or never starts because the promise is settled.

    private final Signal done = new Signal();
    private boolean settled;
    private boolean cancelled;
    private @Nullable T value;
    private @Nullable Failure failure;
    private @Nullable Stage stage;

    /** What to stop on a cancel: an {@link Interruption} or a {@link Source}. */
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
        promise.source = stage instanceof Future<?> future ? new Source(future) : null;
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
        return !isDone() && settle(null, null, true);
    }

    /** A stage that completes with this promise, and takes over the duty to read its failure. */
    public CompletionStage<T> toCompletionStage() {
        return toCompletableFuture();
    }

    /** A future that completes with this promise; cancelling it cancels the promise. */
    public CompletableFuture<T> toCompletableFuture() {
        M.checkpoint();
        if (!done.looksReady()) {
            var fresh = new Stage();
            done.acquire();
            Stage shared = settled || stage != null ? stage : fresh;
            stage = shared;
            done.release();
            if (shared != null) {
                return shared.future;
            }
        }
        var late = new CompletableFuture<T>();
        complete(late);
        return late;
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
        Stage dependent = stage;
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
        try {
            if (cancelling && running instanceof Interruption scope) {
                scope.fire();
            } else if (cancelling && running instanceof Errand cancel) {
                cancel.perform();
            }
        } finally {
            if (dependent != null) {
                dependent.perform();
            }
        }
        return first;
    }

    /** Made late where it can be: most cancelled promises have no reader, and a stack trace is most of the cost. */
    private static CancellationException cancellation() {
        return new CancellationException("The promise was cancelled");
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

    /** Completes the future that was made from this promise. */
    private final class Stage extends Errand {
        final CompletableFuture<T> future = new CompletableFuture<>();

        Stage() {
            var _ =
                    future.whenComplete((_, _) -> {
                        if (future.isCancelled()) {
                            cancel();
                        }
                    });
        }

        @Override
        void attempt() {
            complete(future);
        }
    }

    /** Cancels the future that a promise was made from. */
    private static final class Source extends Errand {
        private final Future<?> future;

        Source(Future<?> future) {
            this.future = future;
        }

        @Override
        void attempt() {
            try {
                future.cancel(true);
            } catch (UnsupportedOperationException e) {
                // A minimal stage is a Future that refuses; the promise is cancelled all the same.
            }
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
