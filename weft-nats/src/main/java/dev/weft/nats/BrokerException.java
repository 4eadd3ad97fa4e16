package dev.weft.nats;

import org.jspecify.annotations.Nullable;

/** The broker refused a request for good, or could not be asked. From a send, it means that the job was not stored. */
public final class BrokerException extends RuntimeException {
    private static final long serialVersionUID = 1;

    BrokerException(String queue, String problem, @Nullable Throwable cause) {
        super("Queue " + queue + ": " + problem + (cause == null ? "" : ": " + cause.getMessage()), cause);
    }
}
