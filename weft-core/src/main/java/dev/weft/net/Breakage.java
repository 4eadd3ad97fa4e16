package dev.weft.net;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.Pipe;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Tells a connection that broke from one that ended. The system reports a reset or a dead peer to one call only. If
 * that is a write, reads find what looks like the end of the stream, and would take a truncated one for the whole.
 *
 * <p>Invariants. Only the writer whose turn it is changes the fields. {@code sends} is odd from before a system call
 * until its failure is on record, so a reader at the end finds either the record or the send to wait for.
 */
final class Breakage {
    private static volatile @Nullable String brokenPipe;

    private final AtomicInteger sends = new AtomicInteger();
    private volatile @Nullable IOException cause;

    /** Call before each send, and again after it. A send never waits for the peer. */
    void toggle() {
        sends.setRelease(sends.getPlain() + 1); // The system's lock on the socket orders this before the reader's look.
    }

    /** Notes why a send failed. A broken pipe does not count: it follows a proper end, or a report to another call. */
    void record(IOException failure) {
        if (!(failure instanceof ClosedChannelException) && !brokenPipe().equals(failure.getMessage())) {
            cause = failure;
        }
    }

    /**
     * The JDK gives no error number, only the system's words in the user's language. A real pipe shows which they are.
     */
    private static String brokenPipe() {
        String words = brokenPipe;
        if (words != null) {
            return words;
        }
        try {
            Pipe pipe = Pipe.open();
            try (var sink = pipe.sink()) {
                pipe.source().close();
                sink.configureBlocking(false); // Out of an interrupt's reach.
                try {
                    sink.write(ByteBuffer.allocate(1));
                } catch (IOException expected) {
                    words = expected.getMessage();
                    brokenPipe = words;
                }
            }
        } catch (IOException _) { // No descriptors to spare.
        }
        return words != null ? words : "Broken pipe";
    }

    /** Call when a read has found the end of the stream; throws if it is no proper end. */
    @SuppressWarnings("ThreadPriorityCheck") // The wait is one system call long, and its thread may need our P.
    void checkEnd() throws SocketException {
        for (int seen = sends.get(); (seen & 1) != 0 && sends.get() == seen; ) {
            Thread.yield();
        }
        IOException failure = cause;
        if (failure != null) {
            throw new SocketException("The connection was reset or lost: " + failure.getMessage(), failure);
        }
    }
}
