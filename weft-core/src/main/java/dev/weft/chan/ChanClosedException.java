package dev.weft.chan;

import org.jspecify.annotations.Nullable;

/** Thrown by a send on a closed channel. The value was not sent. */
public final class ChanClosedException extends IllegalStateException {
    private static final long serialVersionUID = 1;

    /** With the failure that the channel was closed with, if any, as the cause. */
    public ChanClosedException(@Nullable Throwable cause) {
        super("The channel is closed", cause);
    }
}
