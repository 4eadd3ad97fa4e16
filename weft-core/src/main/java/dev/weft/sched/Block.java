package dev.weft.sched;

/**
 * A block without a result that runs in its caller, who throws what it throws.
 *
 * @param <X> the checked exception, if any
 */
@FunctionalInterface
public interface Block<X extends Exception> {
    /** Does the work. */
    void run() throws X;
}
