package dev.weft.sched;

import org.jspecify.annotations.Nullable;

/**
 * A block with a result that runs in its caller, who throws what it throws.
 *
 * @param <T> the result
 * @param <X> the checked exception, if any
 */
@FunctionalInterface
public interface Call<T extends @Nullable Object, X extends Exception> {
    /** Computes the result. */
    T call() throws X;
}
