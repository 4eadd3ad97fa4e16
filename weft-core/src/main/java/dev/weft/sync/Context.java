package dev.weft.sync;

import dev.weft.chan.Case;
import dev.weft.sched.Block;
import dev.weft.sched.Call;
import dev.weft.sched.Task;

import org.jspecify.annotations.Nullable;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CancellationException;

/**
 * Tells work when to give up. Contexts form a tree, and cancelling one reaches all its descendants. A parent holds a
 * child until either is done, so close each child. For Go's context values, use {@link ScopedValue}.
 */
public sealed interface Context permits Context.Cancellable, ContextNode {
    /** The root, which is never done. */
    static Context background() {
        return ContextNode.BACKGROUND;
    }

    /** A child that is done when it is cancelled or this context is done. */
    Cancellable withCancel();

    /** A child that is also done after {@code timeout}; at once if that is not positive. */
    Cancellable withTimeout(Duration timeout);

    /** A child that is also done at {@code deadline} on the scheduler's clock. */
    Cancellable withDeadline(Instant deadline);

    /** The earliest deadline of this context and its ancestors. */
    Optional<Instant> deadline();

    /** The case that is ready once the context is done. */
    Case<Void> done();

    /** Whether the context has been cancelled or its deadline has passed. */
    boolean isDone();

    /** Throws the {@link #cause} if the context is done. */
    void throwIfDone();

    /** Why the context is done, a {@link DeadlineExceededException} for a deadline; null while it is not. */
    @Nullable CancellationException cause();

    /** Starts the task as a goroutine once the context is done, or now if it is. */
    Registration onDone(Task task);

    /** Runs the block in the caller under this context; see {@link #call}. */
    <X extends Exception> void run(Block<X> block) throws X;

    /**
     * Runs the block in the caller, and interrupts it if the context is done meanwhile, so that it obeys the context
     * even inside JDK calls. The interrupt does not outlast the block. If the block ends because of it, or the context
     * was done from the start, this throws the {@link #cause}; a block that finishes anyway keeps its result. As with
     * any interrupt, a JDK socket in use is closed.
     */
    <T extends @Nullable Object, X extends Exception> T call(Call<T, X> block) throws X;

    /** A context in the hands of the code that may cancel it. */
    sealed interface Cancellable extends Context, AutoCloseable permits CancellableNode {
        /** Makes this context and its descendants done, unless it already is. */
        void cancel();

        /** As {@link #cancel()}; the context's cause is {@code reason} if that can be, and otherwise wraps it. */
        void cancel(Throwable reason);

        /** Cancels the context, which frees its timer and its place in its parent. */
        @Override
        void close();
    }

    /** A task that waits for a context to be done. */
    interface Registration extends AutoCloseable {
        /** Withdraws the task, and says whether that kept it from starting. */
        boolean stop();

        /** Withdraws the task. */
        @Override
        default void close() {
            stop();
        }
    }
}
