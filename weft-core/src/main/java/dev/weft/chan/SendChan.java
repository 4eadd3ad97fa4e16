package dev.weft.chan;

import org.jspecify.annotations.Nullable;

import java.util.concurrent.CancellationException;

/**
 * The sending end of a channel. Null is not a value.
 *
 * @param <T> the type of the values
 */
public interface SendChan<T> extends AutoCloseable {
    /**
     * Waits until the value is in the buffer or a receiver has it.
     *
     * @throws ChanClosedException if the channel is closed, or closes during the wait; nothing was sent
     * @throws CancellationException if interrupted while waiting; nothing was sent, and the flag stays set
     */
    void send(T value);

    /** Sends if that needs no waiting; false if the channel is full or closed. */
    boolean trySend(T value);

    /**
     * The case of sending {@code value}, which may be null only if the case is then switched off. On a closed channel
     * it is ready, and throws {@link ChanClosedException} if chosen.
     */
    Case<Void> sending(@Nullable T value);

    /** Whether the channel has been closed. */
    boolean isClosed();

    /** Ends the data: receivers get the buffered values and then null. Closing again does nothing. */
    @Override
    void close();

    /**
     * Closes the channel so that receivers get {@code failure} after the buffered values. If none ever does, it goes to
     * the uncaught-exception handler when the channel is collected. Does nothing if the channel is already closed.
     */
    void close(Throwable failure);
}
