package dev.weft.sync;

import org.jspecify.annotations.Nullable;

import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Why a tree of contexts is done. The exception is made when first asked for, since most contexts are closed with
 * nobody asking and a stack trace costs more than all the rest.
 */
final class Cause {
    private final AtomicReference<@Nullable CancellationException> exception = new AtomicReference<>();
    private final boolean deadline;
    private final @Nullable Throwable reason;

    private Cause(boolean deadline, @Nullable Throwable reason) {
        this.deadline = deadline;
        this.reason = reason;
    }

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

    CancellationException exception() {
        CancellationException known = exception.get();
        if (known != null) {
            return known;
        }
        CancellationException made = make();
        known = exception.compareAndExchange(null, made);
        return known != null ? known : made;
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
