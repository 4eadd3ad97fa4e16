package dev.weft.sync;

import org.jspecify.annotations.Nullable;

import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;

/**
 * Why a tree of contexts is done. The exception is made when first asked for, since most contexts are closed with
 * nobody asking and a stack trace costs more than all the rest.
 */
final class Cause {
    private static final AtomicReferenceFieldUpdater<Cause, @Nullable CancellationException> EXCEPTION =
            AtomicReferenceFieldUpdater.newUpdater(Cause.class, CancellationException.class, "exception");

    private volatile @Nullable CancellationException exception;
    private final boolean deadline;
    private final @Nullable Throwable reason;

    private Cause(boolean deadline, @Nullable Throwable reason) {
        this.deadline = deadline;
        this.reason = reason;
    }

    /** Runs the initialiser, which would fail for good if the first cancel met a full heap. */
    static void load() {}

    static Cause deadline() {
        return new Cause(true, null);
    }

    static Cause cancelled(@Nullable Throwable reason) {
        return new Cause(false, reason);
    }

    /** A distinct exception of the same kind, for the same reason. */
    static CancellationException copyOf(CancellationException original) {
        var copy =
                original instanceof DeadlineExceededException
                        ? new DeadlineExceededException()
                        : new CancellationException(original.getMessage());
        copy.initCause(original.getCause());
        return copy;
    }

    @SuppressWarnings("NullAway") // Some thread's compare-and-set has succeeded.
    CancellationException exception() {
        if (exception == null) {
            EXCEPTION.compareAndSet(this, null, make());
        }
        return exception;
    }

    private CancellationException make() {
        if (reason instanceof CancellationException given) {
            return given;
        }
        var made = deadline ? new DeadlineExceededException() : new CancellationException("The context was cancelled");
        if (reason != null) {
            made.initCause(reason);
        }
        return made;
    }
}
