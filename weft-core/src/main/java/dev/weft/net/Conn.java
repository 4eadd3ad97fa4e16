package dev.weft.net;

import dev.weft.internal.net.Endpoint;
import dev.weft.internal.sched.M;
import dev.weft.sync.Context;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.ref.Cleaner;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketOption;
import java.net.SocketTimeoutException;
import java.net.StandardSocketOptions;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.CancellationException;

/**
 * A TCP or Unix-domain connection. It has no buffer of its own, and a call that waits holds up only its goroutine.
 *
 * <p>Any thread may use it, and a read and a write may go on at once. Reads take turns, and so do writes: the bytes of
 * two writes never mix. A call throws {@link SocketTimeoutException} once its deadline has passed, and {@link
 * CancellationException} if its thread is interrupted, before or while it waits. The connection survives both. A read
 * that throws has taken nothing, and a write that throws says how many bytes went out.
 *
 * <p>A TCP connection starts with {@code TCP_NODELAY} and {@code SO_KEEPALIVE} on.
 */
public final class Conn implements ByteChannel {
    private final Wire wire;
    private final Endpoint endpoint;
    private final SocketAddress local;
    private final SocketAddress remote;
    private final Cleaner.Cleanable cleanable;
    private final InputStream in = new In();
    private final OutputStream out = new Out();

    Conn(SocketChannel channel, Endpoint endpoint) throws IOException {
        this.endpoint = endpoint;
        local = channel.getLocalAddress();
        remote = channel.getRemoteAddress();
        if (local instanceof InetSocketAddress) {
            try {
                channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
                channel.setOption(StandardSocketOptions.SO_KEEPALIVE, true);
            } catch (IOException _) {
                // Some systems refuse options once the peer has reset. The first read or write will say so.
            }
        }
        wire = new Wire(channel, endpoint);
        cleanable = Sockets.closeWith(wire, endpoint);
    }

    /**
     * Connects. If the address is unresolved, its name is looked up without holding a processor, and each address that
     * it stands for is tried in turn.
     *
     * @throws CancellationException if interrupted
     */
    public static Conn dial(InetSocketAddress address) throws IOException {
        return Dialer.dial(Objects.requireNonNull(address, "address"), null);
    }

    /** As {@link #dial(InetSocketAddress)}, but throws the context's cause if that is done before the connection is. */
    public static Conn dial(Context context, InetSocketAddress address) throws IOException {
        return dialUnder(context, address);
    }

    /** Connects to a Unix-domain socket. This never waits: if the listener's backlog is full, it fails. */
    public static Conn dial(UnixDomainSocketAddress address) throws IOException {
        return Dialer.dial(Objects.requireNonNull(address, "address"), null);
    }

    /** As {@link #dial(UnixDomainSocketAddress)}, but throws the context's cause if that is done. */
    public static Conn dial(Context context, UnixDomainSocketAddress address) throws IOException {
        return dialUnder(context, address);
    }

    private static Conn dialUnder(Context context, SocketAddress address) throws IOException {
        Objects.requireNonNull(context, "context");
        Objects.requireNonNull(address, "address");
        return context.call(() -> Dialer.dial(address, context.deadline().orElse(null)));
    }

    /** The incoming bytes, unbuffered, so {@code available()} is 0. Closing the stream closes the connection. */
    public InputStream in() {
        return in;
    }

    /** The outgoing bytes, unbuffered. Closing the stream closes the connection. */
    public OutputStream out() {
        return out;
    }

    /** Waits for at least one byte, unless the buffer is full, and returns how many came; -1 at the end. */
    @Override
    public int read(ByteBuffer buffer) throws IOException {
        if (Objects.requireNonNull(buffer, "buffer").isReadOnly()) {
            throw new IllegalArgumentException("buffer is read-only");
        }
        return wire.read(buffer, 0, buffer.remaining());
    }

    /**
     * Writes all that remains in the buffer, and returns how much that was. However the call ends, the buffer's
     * position is just past the bytes that went out.
     *
     * @throws SocketTimeoutException at the deadline; its {@code bytesTransferred} went out
     * @throws WriteCancelledException if interrupted
     */
    @Override
    public int write(ByteBuffer buffer) throws IOException {
        int length = Objects.requireNonNull(buffer, "buffer").remaining();
        wire.write(buffer, 0, length);
        return length;
    }

    /** Makes reads fail from {@code deadline} on, one that is waiting included. Null removes the deadline. */
    public void setReadDeadline(@Nullable Instant deadline) {
        Sockets.setDeadline(endpoint, endpoint.in, deadline);
    }

    /** Makes writes fail from {@code deadline} on, one that is waiting included. Null removes the deadline. */
    public void setWriteDeadline(@Nullable Instant deadline) {
        Sockets.setDeadline(endpoint, endpoint.out, deadline);
    }

    /** Sets or removes both deadlines. */
    public void setDeadline(@Nullable Instant deadline) {
        setReadDeadline(deadline);
        setWriteDeadline(deadline);
    }

    /** Sets the read deadline to {@code timeout} from now. Reading does not move it. */
    public void setReadDeadlineAfter(Duration timeout) {
        Sockets.setDeadlineAfter(endpoint, endpoint.in, timeout);
    }

    /** Sets the write deadline to {@code timeout} from now. Writing does not move it. */
    public void setWriteDeadlineAfter(Duration timeout) {
        Sockets.setDeadlineAfter(endpoint, endpoint.out, timeout);
    }

    /** Sets a socket option, such as those of {@link StandardSocketOptions}. */
    public <T> void setOption(SocketOption<T> option, T value) throws IOException {
        wire.channel.setOption(Objects.requireNonNull(option, "option"), Objects.requireNonNull(value, "value"));
    }

    /** The value of a socket option. */
    public <T> T getOption(SocketOption<T> option) throws IOException {
        return wire.channel.getOption(Objects.requireNonNull(option, "option"));
    }

    /** The address of this end, also after {@link #close}. */
    public SocketAddress localAddress() {
        return local;
    }

    /** The address of the peer, also after {@link #close}. */
    public SocketAddress remoteAddress() {
        return remote;
    }

    /** Ends the outgoing stream after what has been written. Reads go on; writes, waiting ones too, throw. */
    public void closeWrite() throws IOException {
        M.checkpoint();
        endpoint.shut(endpoint.out);
        try {
            wire.channel.shutdownOutput();
        } catch (ClosedChannelException e) {
            throw wire.closed();
        }
    }

    /** Whether {@link #close} has not been called. It says nothing about the peer. */
    @Override
    public boolean isOpen() {
        return !endpoint.isClosed();
    }

    /**
     * Closes the connection and releases its descriptor, even if the caller is interrupted. Calls that are waiting
     * throw an {@link IOException}. Closing again only waits until the descriptor is released.
     */
    @Override
    public void close() throws IOException {
        M.checkpoint();
        if (endpoint.close()) {
            cleanable.clean();
        }
    }

    @Override
    public String toString() {
        return "Conn[" + local + " to " + remote + "]";
    }

    private final class In extends InputStream {
        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return wire.read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            Objects.checkFromIndexSize(offset, length, Objects.requireNonNull(bytes, "bytes").length);
            return wire.read(bytes, offset, length);
        }

        @Override
        public void close() throws IOException {
            Conn.this.close();
        }
    }

    private final class Out extends OutputStream {
        @Override
        public void write(int value) throws IOException {
            wire.write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            Objects.checkFromIndexSize(offset, length, Objects.requireNonNull(bytes, "bytes").length);
            wire.write(bytes, offset, length);
        }

        @Override
        public void close() throws IOException {
            Conn.this.close();
        }
    }
}
