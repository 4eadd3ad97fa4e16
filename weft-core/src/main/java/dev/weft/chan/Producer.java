package dev.weft.chan;

/**
 * The body of a goroutine that fills a channel. It should leave the closing to {@code produce}.
 *
 * @param <T> the type of the values
 */
@FunctionalInterface
public interface Producer<T> {
    /** Sends the values. What it throws reaches the receivers after them. */
    void run(SendChan<T> out) throws Exception;
}
