package dev.weft.nats;

/**
 * A job went out, and the send had to end before the broker confirmed it. The job may or may not be delivered: send it
 * again unless a second run is worse than none.
 */
public final class UnconfirmedSendException extends RuntimeException {
    private static final long serialVersionUID = 1;

    UnconfirmedSendException(String queue, String why, Throwable lastFailure) {
        super("Queue " + queue + ": the job may or may not have been stored, because " + why, lastFailure);
    }
}
