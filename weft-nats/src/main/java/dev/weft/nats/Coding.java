package dev.weft.nats;

import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;

/** Calls the user's {@link Codec}. */
final class Coding {
    private Coding() {}

    static <R> R call(Callable<R> step) {
        try {
            return Objects.requireNonNull(step.call(), "The codec returned null");
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new CompletionException(e);
        }
    }
}
