package dev.weft.net;

import dev.weft.internal.jdk.Jdk;
import dev.weft.internal.net.Endpoint;
import dev.weft.internal.sched.Engine;
import dev.weft.internal.sched.M;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.Inet4Address;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;

/** Makes outgoing connections. An attempt that fails in any way leaves no descriptor behind. */
final class Dialer {
    private static final Duration MIN_SHARE = Duration.ofSeconds(2);

    private Dialer() {}

    /** Tries each of the host's addresses in turn. A silent one may use only its share of the time left. */
    static Conn dial(SocketAddress address, @Nullable Instant deadline) throws IOException {
        M.checkpoint();
        List<? extends SocketAddress> candidates =
                address instanceof InetSocketAddress inet ? Sockets.resolve(inet) : List.of(address);
        IOException first = null;
        int left = candidates.size();
        for (SocketAddress candidate : candidates) {
            try {
                return connect(candidate, deadline == null || left == 1 ? null : share(deadline, left));
            } catch (IOException | UnsupportedAddressTypeException e) {
                IOException failure = Sockets.explain("connect to", candidate, e);
                if (first == null) {
                    first = failure;
                } else {
                    first.addSuppressed(failure);
                }
            }
            left--;
        }
        throw Objects.requireNonNull(first);
    }

    private static Instant share(Instant deadline, int ways) {
        Instant now = Engine.current().now();
        Duration share = now.until(deadline).dividedBy(ways);
        return now.plus(share.compareTo(MIN_SHARE) > 0 ? share : MIN_SHARE);
    }

    private static Conn connect(SocketAddress address, @Nullable Instant deadline) throws IOException {
        Endpoint.preparePoller();
        SocketChannel channel = open(address);
        var endpoint = new Endpoint(channel);
        try {
            channel.configureBlocking(false);
            Sockets.setDeadline(endpoint, endpoint.out, deadline);
            endpoint.out.check("Connect");
            channel.connect(address);
            while (!isConnected(channel)) {
                endpoint.await(endpoint.out);
                endpoint.out.check("Connect");
            }
            if (channel.getLocalAddress().equals(channel.getRemoteAddress())) {
                // Nobody listens there, and the system happened to pick that very port for our end.
                throw new ConnectException("Connection refused");
            }
            Sockets.setDeadline(endpoint, endpoint.out, null);
            return new Conn(channel, endpoint);
        } catch (Throwable t) {
            Sockets.discard(endpoint);
            throw t;
        }
    }

    private static SocketChannel open(SocketAddress address) throws IOException {
        if (!(address instanceof InetSocketAddress inet)) {
            return SocketChannel.open(StandardProtocolFamily.UNIX);
        }
        return inet.getAddress() instanceof Inet4Address
                ? SocketChannel.open(StandardProtocolFamily.INET)
                : SocketChannel.open();
    }

    /** Pinned, because on failure the channel closes itself, under locks that the poller takes too. */
    private static boolean isConnected(SocketChannel channel) throws IOException {
        try {
            Jdk.runPinned(() -> {
                try {
                    channel.finishConnect();
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
        } catch (UncheckedIOException e) {
            throw Objects.requireNonNull(e.getCause());
        }
        return channel.isConnected();
    }
}
