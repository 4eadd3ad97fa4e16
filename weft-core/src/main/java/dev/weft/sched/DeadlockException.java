package dev.weft.sched;

/** Thrown by {@code run} and {@code call} when their goroutine provably cannot end. */
public final class DeadlockException extends RuntimeException {
    private static final long serialVersionUID = 1;

    DeadlockException(String message) {
        super(message);
    }
}
