package dev.weft.nats;

import io.nats.client.JetStreamApiException;
import io.nats.client.JetStreamManagement;
import io.nats.client.api.AckPolicy;
import io.nats.client.api.ConsumerConfiguration;
import io.nats.client.api.DiscardPolicy;
import io.nats.client.api.RetentionPolicy;
import io.nats.client.api.StorageType;
import io.nats.client.api.StreamConfiguration;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;

/** Creates a queue's stream and consumer if they are missing, and refuses existing ones that could lose a job. */
record Provisioning(JetStreamManagement management, String name) {
    private static final long DEFAULT_CAPACITY = 100_000;
    private static final Duration DEFAULT_ACK_WAIT = Duration.ofSeconds(30);

    /** Returns the subject to publish to. */
    String stream(@Nullable Long capacity) throws IOException, JetStreamApiException {
        StreamConfiguration stream;
        try {
            stream = management.getStreamInfo(name).getConfiguration();
        } catch (JetStreamApiException e) {
            if (e.getApiErrorCode() != Broker.NO_SUCH_STREAM) {
                throw e;
            }
            stream =
                    StreamConfiguration.builder()
                            .name(name)
                            .subjects("weft.queue." + name)
                            .retentionPolicy(RetentionPolicy.WorkQueue)
                            .storageType(StorageType.File)
                            .discardPolicy(DiscardPolicy.New)
                            .maxMessages(capacity != null ? capacity : DEFAULT_CAPACITY)
                            .build();
            management.addStream(stream);
        }
        expect("retention", stream.getRetentionPolicy(), RetentionPolicy.WorkQueue);
        expect("storage", stream.getStorageType(), StorageType.File);
        expect("discard policy", stream.getDiscardPolicy(), DiscardPolicy.New);
        expect("maximum age", stream.getMaxAge(), Duration.ZERO);
        expect("limit for each subject", Math.max(0, stream.getMaxMsgsPerSubject()), 0L);
        expect("capacity", stream.getMaxMsgs(), capacity);
        List<String> subjects = stream.getSubjects();
        if (subjects.size() != 1 || subjects.getFirst().matches(".*[*>].*")) {
            throw new BrokerException(name, "its stream needs one subject without wildcards, not " + subjects, null);
        }
        return subjects.getFirst();
    }

    /** Returns the time that a worker has to settle a delivery. */
    Duration consumer(@Nullable Duration ackWait) throws IOException, JetStreamApiException {
        ConsumerConfiguration consumer;
        try {
            consumer = management.getConsumerInfo(name, Broker.WORKERS).getConsumerConfiguration();
        } catch (JetStreamApiException e) {
            if (e.getApiErrorCode() != Broker.NO_SUCH_CONSUMER) {
                throw e;
            }
            consumer =
                    ConsumerConfiguration.builder()
                            .durable(Broker.WORKERS)
                            .ackPolicy(AckPolicy.Explicit)
                            .ackWait(ackWait != null ? ackWait : DEFAULT_ACK_WAIT)
                            .maxAckPending(Integer.MAX_VALUE) // The workers bound this, by how much they pull.
                            .build();
            management.addOrUpdateConsumer(name, consumer);
        }
        expect("ackWait", consumer.getAckWait(), ackWait);
        expect("limit on deliveries", Math.max(0, consumer.getMaxDeliver()), 0L);
        return Objects.requireNonNullElse(consumer.getAckWait(), DEFAULT_ACK_WAIT);
    }

    private void expect(String setting, @Nullable Object found, @Nullable Object wanted) {
        if (wanted != null && !wanted.equals(found)) {
            throw new BrokerException(name, "it exists with " + setting + " " + found + ", not " + wanted, null);
        }
    }
}
