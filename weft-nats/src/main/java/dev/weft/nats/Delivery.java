package dev.weft.nats;

import io.nats.client.Message;

import java.time.Duration;
import java.util.Objects;

/**
 * One attempt at a job. Settle it with {@link #ack}, {@link #retry} or {@link #discard}; otherwise the broker delivers
 * the job again when the queue's {@code ackWait} has passed. Only the first settlement counts.
 *
 * <p>Settling does not wait for the broker. If the word is lost with the connection, the job is delivered again.
 *
 * @param <T> the type of the job
 */
public final class Delivery<T> {
    private final Message message;
    private final Codec<T> codec;

    Delivery(Message message, Codec<T> codec) {
        this.message = message;
        this.codec = codec;
    }

    /** Decodes the job, on each call. If the codec throws, the job stays in the queue until it is settled. */
    public T value() {
        return Coding.call(() -> codec.decode(message.getData()));
    }

    /** How many times the broker has delivered the job, this time included. */
    public long attempt() {
        return message.metaData().deliveredCount();
    }

    /** The job's number in its queue, the same in every attempt. */
    public long sequence() {
        return message.metaData().streamSequence();
    }

    /** The job is done: removes it from the queue, which makes room for a sender. */
    public void ack() {
        message.ack();
    }

    /** Gives the job back, to be delivered again after {@code delay}; at once if that is zero or less. */
    public void retry(Duration delay) {
        if (Objects.requireNonNull(delay, "delay").isPositive()) {
            message.nakWithDelay(delay.compareTo(WorkQueue.LONGEST) > 0 ? WorkQueue.LONGEST : delay);
        } else {
            message.nak();
        }
    }

    /** The job can never succeed: the broker does not deliver it again, and publishes an advisory. */
    public void discard() {
        message.term();
    }

    /** The job is still being worked on: starts its {@code ackWait} again. */
    public void extend() {
        message.inProgress();
    }
}
