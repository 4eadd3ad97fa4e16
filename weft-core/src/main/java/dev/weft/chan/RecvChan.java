package dev.weft.chan;

import org.jspecify.annotations.Nullable;

import java.util.Collection;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * The receiving end of a channel. As a {@link Case} it receives one value, or null once closed and drained.
 *
 * <p>If the channel was closed with a failure, every way of receiving throws that failure in place of the end of the
 * data, a checked one inside a {@link java.util.concurrent.CompletionException}.
 *
 * @param <T> the type of the values
 */
public interface RecvChan<T> extends Case<T>, Iterable<T> {
    /**
     * Waits for the next value; null once the channel is closed and drained.
     *
     * @throws CancellationException if interrupted while waiting; nothing was taken, and the flag stays set
     */
    @Nullable T recv();

    /** The next value, or null if none is there now. */
    @Nullable T tryRecv();

    /** Whether the channel is closed and its buffer empty. */
    boolean isDrained();

    /** How many values are in the buffer. */
    int size();

    /** How many values the buffer can hold; zero for an unbuffered channel. */
    int capacity();

    /** Moves the values that are there now into {@code target}, without waiting, and returns how many. */
    default int drainTo(Collection<? super T> target) {
        return drainTo(target, Integer.MAX_VALUE);
    }

    /**
     * Moves up to {@code limit} of the values that are there now into {@code target}, without waiting, and returns how
     * many. A failure is thrown only by a call that finds no value before it.
     */
    int drainTo(Collection<? super T> target, int limit);

    /** Receives until the channel is closed and drained. {@code hasNext} waits, and takes the value. */
    @Override
    default Iterator<T> iterator() {
        return new Iterator<>() {
            private @Nullable T next;

            @Override
            public boolean hasNext() {
                if (next == null) {
                    next = recv();
                }
                return next != null;
            }

            @Override
            public T next() {
                T value = next != null ? next : recv();
                if (value == null) {
                    throw new NoSuchElementException("The channel is closed and drained");
                }
                next = null;
                return value;
            }
        };
    }

    /** Never splits, so that even a parallel stream takes no value that it does not use. */
    @Override
    default Spliterator<T> spliterator() {
        return new Spliterators.AbstractSpliterator<>(Long.MAX_VALUE, Spliterator.ORDERED | Spliterator.NONNULL) {
            @Override
            public boolean tryAdvance(Consumer<? super T> action) {
                Objects.requireNonNull(action, "action");
                T value = recv();
                if (value != null) {
                    action.accept(value);
                }
                return value != null;
            }

            @Override
            public @Nullable Spliterator<T> trySplit() {
                return null;
            }
        };
    }

    /** The values, received as the stream needs them. */
    default Stream<T> stream() {
        return StreamSupport.stream(spliterator(), false);
    }
}
