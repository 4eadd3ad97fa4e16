package dev.weft.net;

import java.util.concurrent.CancellationException;

/** An interrupt ended a write. The connection is still usable, and the rest of the bytes can be written later. */
public final class WriteCancelledException extends CancellationException {
    private static final long serialVersionUID = 1;

    /** How many bytes went out. */
    private final int bytesTransferred;

    WriteCancelledException(String message, int bytesTransferred) {
        super(message);
        this.bytesTransferred = bytesTransferred;
    }

    /** How many of the write's bytes went out before the interrupt. */
    public int bytesTransferred() {
        return bytesTransferred;
    }
}
