package dev.weft.sync;

import java.util.concurrent.CancellationException;

/** The cause of a {@link Context} whose deadline has passed. */
public final class DeadlineExceededException extends CancellationException {
    private static final long serialVersionUID = 1;

    /** With the standard message. */
    public DeadlineExceededException() {
        super("The context's deadline has passed");
    }
}
