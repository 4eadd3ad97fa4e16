package dev.weft.net;

import dev.weft.internal.net.Endpoint;
import dev.weft.internal.net.Side;
import dev.weft.internal.sched.M;
import dev.weft.internal.sched.Network;

import java.io.IOException;
import java.lang.ref.Reference;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SocketChannel;
import java.util.concurrent.CancellationException;

/**
 * Moves a connection's bytes: try, wait, try again.
 *
 * <p>The {@code bytes} of a call are a {@code byte[]} or a {@link ByteBuffer}, so that one loop serves both and an
 * array needs no wrapper. Invariants: heap memory moves a chunk at a time through a direct buffer of the carrier's,
 * which is never held across a wait; and the wire stays reachable during a call, since the socket is closed without it.
 */
final class Wire {
    final SocketChannel channel;
    private final Endpoint endpoint;
    private final Forecast forecast = new Forecast();
    private final Breakage breakage = new Breakage();

    Wire(SocketChannel channel, Endpoint endpoint) {
        this.channel = channel;
        this.endpoint = endpoint;
    }

    /** Reads at least one byte, unless {@code length} is zero; returns -1 at the end of the stream. */
    int read(Object bytes, int offset, int length) throws IOException {
        Side side = endpoint.in;
        side.enter();
        try {
            check(side, "Read");
            if (length == 0) {
                return 0;
            }
            int wanted = chunk(bytes, length);
            boolean skipped = side.isWatched() && forecast.skips();
            int count = skipped ? 0 : forecast.tried(receive(bytes, offset, wanted));
            for (; count == 0; skipped = false) {
                endpoint.await(side);
                if (!skipped || !side.isOverdue()) { // Data that came before the call must not lose to its deadline.
                    check(side, "Read");
                }
                count = receive(bytes, offset, wanted);
            }
            forecast.finished(count, wanted);
            if (count < 0) {
                breakage.checkEnd();
            }
            return count;
        } catch (ClosedChannelException e) {
            throw closed();
        } finally {
            side.exit();
            Reference.reachabilityFence(this);
        }
    }

    /** Writes all the bytes, or says how many went out. */
    void write(Object bytes, int offset, int length) throws IOException {
        int sent = 0;
        Side side = endpoint.out;
        try {
            side.enter();
            try {
                check(side, "Write");
                while (sent < length) {
                    int offered = chunk(bytes, length - sent);
                    int count = send(bytes, offset + sent, offered);
                    sent += count;
                    if (sent < length) {
                        if (count < offered) {
                            endpoint.await(side);
                        }
                        M.checkpoint();
                        check(side, "Write");
                    }
                }
            } finally {
                side.exit();
                Reference.reachabilityFence(this);
            }
        } catch (CancellationException e) {
            throw new WriteCancelledException("Write interrupted" + progress(sent, length), sent);
        } catch (SocketTimeoutException e) {
            var timeout = new SocketTimeoutException(e.getMessage() + progress(sent, length));
            timeout.bytesTransferred = sent;
            throw timeout;
        } catch (IOException e) {
            IOException cause = e instanceof ClosedChannelException ? closed() : e;
            throw new SocketException(cause.getMessage() + progress(sent, length), e);
        }
    }

    /** The exception for a call that has met {@code close} or {@code closeWrite}. */
    SocketException closed() {
        return new SocketException("The connection is closed" + (endpoint.isClosed() ? "" : " for writing"));
    }

    private void check(Side side, String operation) throws IOException {
        if (endpoint.isClosed() || side.isShut()) {
            throw closed();
        }
        side.check(operation);
    }

    private static int chunk(Object bytes, int length) {
        return bytes instanceof ByteBuffer buffer && buffer.isDirect() ? length : Math.min(length, Network.CHUNK);
    }

    private int receive(Object bytes, int offset, int length) throws IOException {
        if (bytes instanceof ByteBuffer buffer) {
            return transfer(buffer, length, true);
        }
        ByteBuffer direct = Network.borrowBuffer();
        if (direct == null) {
            return channel.read(ByteBuffer.wrap((byte[]) bytes, offset, length));
        }
        try {
            int count = channel.read(direct.limit(length));
            direct.get(0, (byte[]) bytes, offset, Math.max(count, 0));
            return count;
        } finally {
            Network.returnBuffer(direct);
        }
    }

    private int send(Object bytes, int offset, int length) throws IOException {
        breakage.toggle();
        try {
            return transmit(bytes, offset, length);
        } catch (IOException e) {
            breakage.record(e);
            throw e;
        } finally {
            breakage.toggle();
        }
    }

    private int transmit(Object bytes, int offset, int length) throws IOException {
        if (bytes instanceof ByteBuffer buffer) {
            return transfer(buffer, length, false);
        }
        ByteBuffer direct = Network.borrowBuffer();
        if (direct == null) {
            return channel.write(ByteBuffer.wrap((byte[]) bytes, offset, length));
        }
        try {
            return channel.write(direct.limit(length).put(0, (byte[]) bytes, offset, length));
        } finally {
            Network.returnBuffer(direct);
        }
    }

    /** The JDK copies all that remains of a heap buffer through memory that it then keeps, so it is shown a chunk. */
    private int transfer(ByteBuffer buffer, int length, boolean reading) throws IOException {
        int limit = buffer.limit();
        buffer.limit(buffer.position() + length);
        try {
            return reading ? channel.read(buffer) : channel.write(buffer);
        } finally {
            buffer.limit(limit);
        }
    }

    private static String progress(int sent, int length) {
        return " (" + sent + " of " + length + " bytes went out)";
    }
}
