package dev.weft.nats;

import dev.weft.Weft;
import dev.weft.chan.Chan;
import dev.weft.chan.RecvChan;
import dev.weft.chan.SendChan;

import io.nats.client.Connection;
import io.nats.client.ConsumerContext;
import io.nats.client.JetStreamApiException;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;

/**
 * This process's handle on a JetStream work queue, as a channel to send jobs on and a channel of deliveries. Every
 * accepted job is delivered at least once, to a worker in any process that has the queue open.
 *
 * <p>The connection is the caller's. While it is reconnecting both channels wait; once it is closed, or the queue has
 * been deleted, they throw {@link BrokerException}.
 *
 * @param <T> the type of the jobs
 */
public final class WorkQueue<T> implements AutoCloseable {
    /** Longer waits are cut to this, which the broker's nanosecond clock can still add to the present. */
    static final Duration LONGEST = Duration.ofDays(36_500);

    private static final Duration FLUSH_TIME = Duration.ofSeconds(2);

    private final Connection connection;
    private final Sender<T> sender;
    private final Chan<Delivery<T>> deliveries = Weft.chan();
    private final Puller<T> puller;

    /** Completes when the puller has ended; null until it starts. Guarded by this. */
    private @Nullable CompletableFuture<Boolean> pulled;

    private WorkQueue(Builder<T> settings) throws IOException, JetStreamApiException {
        connection = settings.connection;
        var provisioning = new Provisioning(connection.jetStreamManagement(), settings.name);
        String subject = provisioning.stream(settings.capacity);
        Duration ackWait = provisioning.consumer(settings.ackWait);
        var broker = new Broker(connection, provisioning.management(), settings.name, subject, ackWait);
        ConsumerContext consumer = connection.getConsumerContext(settings.name, Broker.WORKERS);
        sender = new Sender<>(new Publisher(broker, connection.jetStream(), settings.confirmTimeout), settings.codec);
        puller = new Puller<>(broker, consumer, settings.codec, settings.prefetch, deliveries);
    }

    /** Opens the queue with the default settings; see {@link Builder#open}. */
    public static <T> WorkQueue<T> open(Connection connection, String name, Codec<T> codec) {
        return builder(connection, name, codec).open();
    }

    /** Settings for the queue called {@code name}: up to 200 ASCII letters, digits, hyphens and underscores. */
    public static <T> Builder<T> builder(Connection connection, String name, Codec<T> codec) {
        return new Builder<>(connection, name, codec);
    }

    /**
     * The channel that puts jobs in the queue. A job is accepted, by {@code send} returning, {@code trySend} returning
     * true or {@code select} choosing its case, only once the broker has stored it; so each of them takes a round trip.
     * The channel counts as full while the queue is full or the broker is out of reach.
     *
     * <p>Any other outcome means that the job was not stored, except {@link UnconfirmedSendException}. Closing the
     * channel stops this handle's sends, and does not end the queue for its workers.
     */
    public SendChan<T> sender() {
        return sender;
    }

    /**
     * The channel of jobs to work on, which any number of goroutines may share. The first call starts taking jobs from
     * the broker. The channel ends when this handle is closed, not when the queue is empty.
     */
    public synchronized RecvChan<Delivery<T>> deliveries() {
        if (pulled == null) {
            var ended = new CompletableFuture<Boolean>();
            Weft.go(
                    "queue puller",
                    () -> {
                        try {
                            puller.run();
                        } finally {
                            ended.complete(true);
                        }
                    });
            pulled = ended;
        }
        return deliveries;
    }

    /**
     * Closes both channels, gives back the jobs that nobody has received, and waits for the settlements made so far to
     * reach the broker. That takes a few seconds at most, even if interrupted. The queue and the connection stay, and
     * deliveries already received can still be settled.
     */
    @Override
    public void close() {
        sender.close();
        deliveries.close();
        CompletableFuture<Boolean> ended;
        synchronized (this) {
            ended = pulled;
        }
        if (ended != null) {
            ended.join();
            flush();
        }
    }

    private void flush() {
        boolean interrupted = Thread.interrupted();
        try {
            connection.flush(FLUSH_TIME);
        } catch (TimeoutException e) {
            // A settlement that is lost only means another delivery.
        } catch (InterruptedException e) {
            interrupted = true;
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /**
     * The settings of a queue, and of this handle on it.
     *
     * @param <T> the type of the jobs
     */
    public static final class Builder<T> {
        private final Connection connection;
        private final String name;
        private final Codec<T> codec;
        private @Nullable Long capacity;
        private @Nullable Duration ackWait;
        private int prefetch = 1;
        private Duration confirmTimeout = Duration.ofSeconds(30);

        private Builder(Connection connection, String name, Codec<T> codec) {
            this.connection = Objects.requireNonNull(connection, "connection");
            this.name = Objects.requireNonNull(name, "name");
            this.codec = Objects.requireNonNull(codec, "codec");
            if (!name.matches("[\\w-]{1,200}")) {
                throw new IllegalArgumentException(
                        "name must be 1 to 200 ASCII letters, digits, hyphens or underscores, not \"" + name + "\"");
            }
        }

        /** How many unacknowledged jobs the queue holds before senders wait; 100,000 for a new queue. */
        public Builder<T> capacity(long capacity) {
            requirePositive(capacity, "capacity");
            this.capacity = capacity;
            return this;
        }

        /** How long a worker has to settle or extend a delivery; 30 seconds for a new queue. */
        public Builder<T> ackWait(Duration ackWait) {
            this.ackWait = bounded(ackWait, "ackWait");
            return this;
        }

        /**
         * How many jobs this handle takes ahead of its receivers; one by default. More is faster for short jobs, but
         * keeps them from idle workers elsewhere.
         */
        public Builder<T> prefetch(int prefetch) {
            requirePositive(prefetch, "prefetch");
            this.prefetch = prefetch;
            return this;
        }

        /** How long a send whose answer was lost goes on trying to have it confirmed; 30 seconds by default. */
        public Builder<T> confirmTimeout(Duration confirmTimeout) {
            this.confirmTimeout = bounded(confirmTimeout, "confirmTimeout");
            return this;
        }

        /**
         * Opens the queue, creating it on the broker if it is missing.
         *
         * @throws BrokerException if JetStream cannot be reached, or the queue exists with settings that could lose a
         *     job or that differ from those given here
         */
        public WorkQueue<T> open() {
            try {
                return new WorkQueue<>(this);
            } catch (IOException | JetStreamApiException e) {
                throw new BrokerException(name, "cannot open it, which needs a broker with JetStream enabled", e);
            }
        }

        private static void requirePositive(long value, String argument) {
            if (value < 1) {
                throw new IllegalArgumentException(argument + " must be at least 1, not " + value);
            }
        }

        private static Duration bounded(Duration value, String argument) {
            if (Objects.requireNonNull(value, argument).compareTo(Duration.ofMillis(1)) < 0) {
                throw new IllegalArgumentException(argument + " must be at least a millisecond, not " + value);
            }
            return value.compareTo(LONGEST) > 0 ? LONGEST : value;
        }
    }
}
