package dev.weft.net;

import dev.weft.internal.net.Endpoint;
import dev.weft.internal.net.Side;
import dev.weft.internal.sched.M;

import org.jspecify.annotations.Nullable;

import java.io.Closeable;
import java.io.IOException;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.net.Inet4Address;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketTimeoutException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.CancellationException;

/** Accepts TCP or Unix-domain connections. Any number of threads may accept at once; each connection goes to one. */
public final class Listener implements Closeable {
    /** The system lowers this to its own maximum. */
    private static final int BACKLOG = 65_535;

    private final ServerSocketChannel channel;
    private final Endpoint endpoint;
    private final SocketAddress local;
    private final Cleaner.Cleanable cleanable;

    private Listener(ServerSocketChannel channel, Endpoint endpoint) throws IOException {
        this.channel = channel;
        this.endpoint = endpoint;
        local = channel.getLocalAddress();
        cleanable = Sockets.closeWith(this, endpoint);
    }

    /** Listens on a TCP address. Port 0 picks a free port, and the wildcard address takes both IPv4 and IPv6. */
    public static Listener listen(InetSocketAddress address) throws IOException {
        return bind(Sockets.resolve(Objects.requireNonNull(address, "address")).getFirst());
    }

    /**
     * Listens on a Unix-domain socket. Its file must not exist yet. {@link #close} deletes it, unless another file has
     * taken its place.
     */
    public static Listener listen(UnixDomainSocketAddress address) throws IOException {
        return bind(Objects.requireNonNull(address, "address"));
    }

    private static Listener bind(SocketAddress address) throws IOException {
        M.checkpoint();
        try {
            Endpoint.preparePoller();
            ServerSocketChannel channel = open(address);
            try {
                channel.bind(address, BACKLOG).configureBlocking(false);
                Closeable resource =
                        address instanceof UnixDomainSocketAddress unix
                                ? new SocketFile(channel, unix.getPath())
                                : channel;
                return new Listener(channel, new Endpoint(channel, resource));
            } catch (Throwable t) {
                channel.close();
                throw t;
            }
        } catch (IOException | UnsupportedAddressTypeException e) {
            throw Sockets.explain("listen on", address, e);
        }
    }

    private static ServerSocketChannel open(SocketAddress address) throws IOException {
        if (!(address instanceof InetSocketAddress inet)) {
            return ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        }
        return inet.getAddress() instanceof Inet4Address ip && !ip.isAnyLocalAddress()
                ? ServerSocketChannel.open(StandardProtocolFamily.INET)
                : ServerSocketChannel.open();
    }

    /**
     * The TCP address, with the port that was picked.
     *
     * @throws IllegalStateException for a Unix-domain listener, which has only a {@link #localAddress}
     */
    public InetSocketAddress address() {
        if (local instanceof InetSocketAddress inet) {
            return inet;
        }
        throw new IllegalStateException("A Unix-domain listener has no TCP address; use localAddress()");
    }

    /** The address, of either kind. */
    public SocketAddress localAddress() {
        return local;
    }

    /**
     * Waits for a connection, and returns null once the listener is closed. The listener survives every exception.
     *
     * @throws SocketTimeoutException once the {@linkplain #setDeadline deadline} has passed
     * @throws IOException if the process is out of descriptors; connections stay queued for a later call
     * @throws CancellationException if interrupted
     */
    public @Nullable Conn accept() throws IOException {
        Side side = endpoint.in;
        side.enter();
        try {
            while (!endpoint.isClosed()) {
                side.check("Accept");
                SocketChannel accepted = channel.accept();
                if (accepted != null) {
                    return adopt(accepted);
                }
                endpoint.await(side);
            }
            return null;
        } catch (ClosedChannelException e) {
            return null;
        } catch (IOException e) {
            throw Sockets.explain("accept on", local, e);
        } finally {
            side.exit();
            Reference.reachabilityFence(this);
        }
    }

    private static Conn adopt(SocketChannel accepted) throws IOException {
        try {
            accepted.configureBlocking(false);
            return new Conn(accepted, new Endpoint(accepted));
        } catch (Throwable t) {
            accepted.close();
            throw t;
        }
    }

    /** Makes {@link #accept} fail from {@code deadline} on, a waiting call included. Null removes the deadline. */
    public void setDeadline(@Nullable Instant deadline) {
        Sockets.setDeadline(endpoint, endpoint.in, deadline);
    }

    /**
     * Stops listening and frees the address, even if the caller is interrupted. Connections that have been accepted
     * stay open. Closing again only waits until the address is free.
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
        return "Listener[" + local + "]";
    }
}
