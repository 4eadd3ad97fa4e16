package dev.weft.net;

import dev.weft.internal.net.Endpoint;
import dev.weft.internal.net.Side;
import dev.weft.internal.sched.Clock;
import dev.weft.internal.sched.Engine;
import dev.weft.internal.sched.M;
import dev.weft.internal.sched.Strand;
import dev.weft.internal.sched.Syscall;
import dev.weft.sync.Promise;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.lang.ref.Cleaner;
import java.net.BindException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NoRouteToHostException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;

/** What listeners and connections have in common: names, deadlines, the wording of errors, and clearing up. */
final class Sockets {
    private static final Cleaner CLEANER = Cleaner.create();

    private Sockets() {}

    /** Closes the endpoint if {@code owner} is collected first. */
    static Cleaner.Cleanable closeWith(Object owner, Endpoint endpoint) {
        return CLEANER.register(owner, new Discard(endpoint));
    }

    /** Closes an endpoint that nobody has a use for, or is there to hear about. */
    static void discard(Endpoint endpoint) {
        try {
            endpoint.close();
        } catch (IOException _) {
            // The descriptor is released even so.
        }
    }

    static void setDeadline(Endpoint endpoint, Side side, @Nullable Instant deadline) {
        M.checkpoint();
        if (deadline == null) {
            endpoint.setDeadline(side, Clock.NEVER);
        } else {
            Engine engine = Engine.current();
            long delay = Clock.nanos(engine.now().until(deadline), "deadline");
            endpoint.setDeadline(side, Clock.after(engine.nanoTime(), delay));
        }
    }

    static void setDeadlineAfter(Endpoint endpoint, Side side, Duration timeout) {
        M.checkpoint();
        endpoint.setDeadline(side, Clock.after(Engine.current().nanoTime(), Clock.nanos(timeout, "timeout")));
    }

    /** The address itself, or all that its name stands for. A look-up ignores interrupts, so it gets a goroutine. */
    static List<InetSocketAddress> resolve(InetSocketAddress address) throws UnknownHostException {
        if (!address.isUnresolved()) {
            return List.of(address);
        }
        Object answer = Promise.start(() -> lookUp(address.getHostString())).await();
        if (answer instanceof UnknownHostException unknown) {
            throw unknown;
        }
        return Arrays.stream((InetAddress[]) answer).map(ip -> new InetSocketAddress(ip, address.getPort())).toList();
    }

    /** A failure is returned, not thrown, so that it is not reported as unread if the caller has given up. */
    private static Object lookUp(String host) {
        Strand strand = Strand.currentOrNull();
        long entered = Syscall.enter(strand);
        try {
            return InetAddress.getAllByName(host);
        } catch (UnknownHostException e) {
            return e;
        } finally {
            Syscall.exit(strand, entered);
        }
    }

    /** An exception of the same kind as {@code cause} that says what was being done, and to which address. */
    static IOException explain(String action, Object address, Exception cause) {
        String reason = cause.getMessage() != null ? cause.getMessage() : cause.toString();
        if (reason.contains("Too many open files")) {
            reason += " (out of file descriptors: close some, or raise the limit with ulimit -n)";
        }
        String message = "Cannot " + action + " " + address + ": " + reason;
        IOException explained =
                switch (cause) {
                    case BindException _ -> new BindException(message);
                    case ConnectException _ -> new ConnectException(message);
                    case NoRouteToHostException _ -> new NoRouteToHostException(message);
                    case SocketTimeoutException _ -> new SocketTimeoutException(message);
                    default -> new SocketException(message);
                };
        explained.initCause(cause);
        return explained;
    }

    private record Discard(Endpoint endpoint) implements Runnable {
        @Override
        public void run() {
            discard(endpoint);
        }
    }
}
