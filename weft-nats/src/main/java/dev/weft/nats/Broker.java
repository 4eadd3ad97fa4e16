package dev.weft.nats;

import io.nats.client.Connection;
import io.nats.client.JetStreamApiException;
import io.nats.client.JetStreamManagement;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.time.Duration;

/** Where a queue lives, and the tests that tell an outage, which is waited out, from a failure, which is thrown. */
record Broker(Connection connection, JetStreamManagement management, String name, String subject, Duration ackWait) {
    /** The durable consumer that all workers share. */
    static final String WORKERS = "workers";

    static final int NO_SUCH_STREAM = 10059;
    static final int NO_SUCH_CONSUMER = 10014;

    /** False while the client is reconnecting; throws once it never will. */
    boolean isConnected() {
        Connection.Status status = connection.getStatus();
        if (status == Connection.Status.CLOSED) {
            throw failure("the connection is closed", null);
        }
        return status == Connection.Status.CONNECTED;
    }

    /** Throws if the broker says that the queue is gone. */
    void requireQueue() {
        try {
            management.getConsumerInfo(name, WORKERS);
        } catch (JetStreamApiException e) {
            if (e.getApiErrorCode() == NO_SUCH_STREAM || e.getApiErrorCode() == NO_SUCH_CONSUMER) {
                throw failure("it has been deleted", e);
            }
        } catch (IOException | IllegalStateException e) {
            // No answer is an outage.
        }
    }

    BrokerException failure(String problem, @Nullable Throwable cause) {
        return new BrokerException(name, problem, cause);
    }
}
