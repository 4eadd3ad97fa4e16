package dev.weft.nats;

import dev.weft.Weft;
import dev.weft.chan.Chan;
import dev.weft.chan.ChanClosedException;
import dev.weft.chan.Selected;
import dev.weft.time.Ticker;

import io.nats.client.ConsumerContext;
import io.nats.client.FetchConsumeOptions;
import io.nats.client.FetchConsumer;
import io.nats.client.JetStreamApiException;
import io.nats.client.JetStreamStatusCheckedException;
import io.nats.client.Message;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;

/**
 * The goroutine that moves jobs from the broker into an unbuffered channel, until that is closed.
 *
 * <p>Invariants. It asks for more only when it holds none, so a slow worker holds at most {@code prefetch}. A job that
 * it holds is kept from timing out, and is either received or given back. It never acknowledges.
 */
final class Puller<T> {
    private static final Duration PULL_TIME = Duration.ofSeconds(1);
    private static final Duration PAUSE = Duration.ofMillis(100);
    private static final int EMPTY_PULLS_BETWEEN_CHECKS = 5;

    private final Broker broker;
    private final ConsumerContext consumer;
    private final Codec<T> codec;
    private final int prefetch;
    private final Chan<Delivery<T>> out;
    private final Queue<Delivery<T>> held = new ArrayDeque<>();
    private int emptyPulls;

    Puller(Broker broker, ConsumerContext consumer, Codec<T> codec, int prefetch, Chan<Delivery<T>> out) {
        this.broker = broker;
        this.consumer = consumer;
        this.codec = codec;
        this.prefetch = prefetch;
        this.out = out;
    }

    void run() {
        try (Ticker keepAlive = Weft.ticker(broker.ackWait().dividedBy(3))) {
            while (!out.isClosed()) {
                if (held.isEmpty()) {
                    pull();
                } else if (Weft.select(out.sending(held.peek()), keepAlive) instanceof Selected.First) {
                    held.remove();
                } else {
                    tellBroker(Delivery::extend);
                }
            }
        } catch (ChanClosedException e) {
            // The queue was closed during a hand-over.
        } catch (Throwable failure) {
            out.close(failure);
        } finally {
            Thread.interrupted(); // The client drops what an interrupted thread sends.
            tellBroker(delivery -> delivery.retry(Duration.ZERO));
        }
    }

    private void pull() throws InterruptedException {
        if (!broker.isConnected()) {
            Weft.sleep(PAUSE);
            return;
        }
        try {
            if (prefetch > 1) {
                takeWhatIsThere();
            }
            Message first = held.isEmpty() ? consumer.next(PULL_TIME) : null;
            if (first != null) {
                held.add(new Delivery<>(first, codec));
            } else if (held.isEmpty() && ++emptyPulls % EMPTY_PULLS_BETWEEN_CHECKS == 0) {
                broker.requireQueue();
            }
        } catch (IOException | JetStreamApiException | JetStreamStatusCheckedException | IllegalStateException e) {
            broker.requireQueue();
            Weft.sleep(PAUSE);
        }
    }

    private void takeWhatIsThere()
            throws IOException, JetStreamApiException, JetStreamStatusCheckedException, InterruptedException {
        FetchConsumer batch = consumer.fetch(FetchConsumeOptions.builder().maxMessages(prefetch).noWait().build());
        for (Message message; (message = batch.nextMessage()) != null; ) {
            held.add(new Delivery<>(message, codec));
        }
    }

    private void tellBroker(Consumer<Delivery<T>> word) {
        try {
            held.forEach(word);
        } catch (IllegalStateException e) {
            // The connection is closed or backed up, and the broker takes the jobs back when they time out.
        }
    }
}
