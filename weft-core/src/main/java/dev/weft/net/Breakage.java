package dev.weft.net;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.net.SocketException;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Tells a connection that broke from one that ended. The system reports a reset or a dead peer to one call only. If
 * that is a write, reads find what looks like the end of the stream, and would take a truncated one for the whole.
 *
 * <p>Invariants. Only the writer whose turn it is changes the fields. {@code sends} is odd from before a system call
 * until its failure is on record, so a reader at the end finds either the record or the send to wait for.
 */
final class Breakage {
    private final AtomicInteger sends = new AtomicInteger();
    private volatile @Nullable IOException cause;

    /** Call before each send, and again after it. A send never waits for the peer. */
    void toggle() {
        sends.setRelease(sends.getPlain() + 1); // The system's lock on the socket orders this before the reader's look.
    }

    /** Notes why a send failed. A broken pipe does not count: it follows a proper end, or a report to another call. */
    void record(IOException failure) {
        String reason = String.valueOf(failure.getMessage());
        if (reason.contains("reset") || reason.contains("timed out")) {
            cause = failure;
        }
    }

    /** Call when a read has found the end of the stream; throws if it is no proper end. */
    @SuppressWarnings("ThreadPriorityCheck") // The wait is one system call long, and its thread may need our P.
    void checkEnd() throws SocketException {
        for (int seen = sends.get(); (seen & 1) != 0 && sends.get() == seen; ) {
            Thread.yield();
        }
        IOException failure = cause;
        if (failure != null) {
            throw new SocketException(failure.getMessage(), failure);
        }
    }
}
