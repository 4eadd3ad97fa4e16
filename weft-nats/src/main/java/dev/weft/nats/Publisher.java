package dev.weft.nats;

import dev.weft.Weft;

import io.nats.client.Connection;
import io.nats.client.JetStream;
import io.nats.client.JetStreamApiException;
import io.nats.client.NUID;
import io.nats.client.PublishOptions;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;

/**
 * Offers one job to the broker, and finds out what became of it.
 *
 * <p>Invariant: a job is called refused only if no copy of it can have been stored. So once a request has gone
 * unanswered, it is repeated until it is confirmed, under one message id by which the broker drops duplicates.
 */
final class Publisher {
    private static final Duration ANSWER_TIME = Duration.ofSeconds(2);
    private static final Duration PAUSE = Duration.ofMillis(50);
    private static final int STORE_FAILED = 10077;

    private final Broker broker;
    private final JetStream jetStream;
    private final Duration patience;

    Publisher(Broker broker, JetStream jetStream, Duration patience) {
        this.broker = broker;
        this.jetStream = jetStream;
        this.patience = patience;
    }

    /** True if the broker has stored the job; false if it has not, and may do so later. */
    boolean offer(byte[] body) {
        if (Thread.currentThread().isInterrupted()) {
            throw new CancellationException("Interrupted before sending to queue " + broker.name());
        }
        if (!broker.isConnected()) {
            return false;
        }
        var options = PublishOptions.builder().messageId(NUID.nextGlobal()).build();
        long start = System.nanoTime();
        Throwable failure = publish(body, options);
        if (failure == null) {
            return true;
        }
        if (failure instanceof JetStreamApiException refusal) {
            if (isFull(refusal)) {
                return false;
            }
            throw broker.failure("the broker refused the job", refusal);
        }
        if (isUnheard(failure)) {
            broker.requireQueue();
            return false;
        }
        confirm(body, options, start, failure);
        return true;
    }

    private void confirm(byte[] body, PublishOptions options, long start, Throwable unanswered) {
        Throwable failure = unanswered;
        while (failure != null) {
            if (broker.connection().getStatus() == Connection.Status.CLOSED) {
                throw new UnconfirmedSendException(broker.name(), "the connection was closed", failure);
            }
            if (System.nanoTime() - start > patience.toNanos()) {
                throw new UnconfirmedSendException(broker.name(), "it was not confirmed within " + patience, failure);
            }
            try {
                Weft.sleep(PAUSE);
            } catch (CancellationException e) {
                throw new UnconfirmedSendException(broker.name(), "the sender was interrupted", e);
            }
            if (broker.connection().getStatus() == Connection.Status.CONNECTED) {
                failure = publish(body, options);
            }
        }
    }

    /** Null if confirmed. Waits through an interrupt, because the answer is all that tells what happened. */
    private @Nullable Throwable publish(byte[] body, PublishOptions options) {
        try {
            jetStream
                    .publishAsync(broker.subject(), body, options)
                    .orTimeout(ANSWER_TIME.toNanos(), TimeUnit.NANOSECONDS)
                    .join();
            return null;
        } catch (CompletionException | IllegalStateException e) {
            Throwable cause = e;
            while (cause instanceof RuntimeException && cause.getCause() != null) {
                cause = cause.getCause();
            }
            return cause;
        }
    }

    /** The code also covers faults of the disk, which waiting does not cure. */
    private static boolean isFull(JetStreamApiException refusal) {
        return refusal.getApiErrorCode() == STORE_FAILED && refusal.getErrorDescription().startsWith("maximum ");
    }

    /** Whether no stream was listening. The client gives this status only as text. */
    private static boolean isUnheard(Throwable failure) {
        return failure instanceof IOException && String.valueOf(failure.getMessage()).contains(": 503 ");
    }
}
