package dev.weft.nats;

import dev.weft.Weft;
import dev.weft.chan.Case;
import dev.weft.chan.ChanClosedException;
import dev.weft.chan.SendChan;
import dev.weft.chan.impl.Permitted;

import org.jspecify.annotations.Nullable;

import java.util.Objects;
import java.util.concurrent.CompletionException;

/**
 * The sending end of a queue. It has no buffer: every way of sending takes a permit from the {@link Window} and then
 * asks the broker in the caller's own thread, so that nothing is accepted that the broker has not stored.
 *
 * <p>Invariant: the sender is closed exactly when the window's channel is, and {@code failure} is written first.
 */
final class Sender<T> implements SendChan<T> {
    private final Window window = new Window();
    private final Publisher publisher;
    private final Codec<T> codec;
    private volatile @Nullable Throwable failure;

    Sender(Publisher publisher, Codec<T> codec) {
        this.publisher = publisher;
        this.codec = codec;
    }

    @Override
    public void send(T value) {
        byte[] body = encode(value);
        do {
            window.permits.recv();
            throwIfClosed();
        } while (!offer(body));
    }

    @Override
    public boolean trySend(T value) {
        byte[] body = encode(value);
        return !isClosed() && window.permits.tryRecv() != null && offer(body);
    }

    @Override
    public Case<Void> sending(@Nullable T value) {
        if (value == null) {
            return window.permits.sending(null); // Refused if live, as on any channel.
        }
        byte[] body = encode(value);
        return Permitted.by(
                window.permits,
                _ -> {
                    throwIfClosed();
                    return offer(body);
                });
    }

    @Override
    public boolean isClosed() {
        return window.permits.isClosed();
    }

    @Override
    public synchronized void close() {
        window.permits.close();
    }

    /** Receivers on other machines cannot get the failure, so it goes to the uncaught-exception handler. */
    @Override
    public synchronized void close(Throwable failure) {
        Objects.requireNonNull(failure, "failure");
        if (!isClosed()) {
            this.failure = failure;
            close();
            Weft.go(
                    "closed queue sender",
                    () -> {
                        throw new CompletionException(failure);
                    });
        }
    }

    private byte[] encode(T value) {
        Objects.requireNonNull(value, "value");
        return Coding.call(() -> codec.encode(value));
    }

    private void throwIfClosed() {
        if (isClosed()) {
            throw new ChanClosedException(failure);
        }
    }

    /** Called with a permit, which it gives back. */
    private boolean offer(byte[] body) {
        boolean refused = false;
        try {
            refused = !publisher.offer(body);
            return !refused;
        } finally {
            if (refused) {
                window.shrink();
            } else {
                window.open();
            }
        }
    }
}
