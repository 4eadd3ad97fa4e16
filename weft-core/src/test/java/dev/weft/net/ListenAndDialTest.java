package dev.weft.net;

import static dev.weft.Weft.scheduler;
import static dev.weft.net.Pair.LOOPBACK;
import static dev.weft.net.Pair.blocked;
import static dev.weft.support.Rig.millis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weft.support.Rig;
import dev.weft.sync.Context;
import dev.weft.sync.DeadlineExceededException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.net.BindException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.concurrent.CancellationException;

class ListenAndDialTest {
    private static void assertTalks(Conn near, Conn far) throws Exception {
        try (near;
                far) {
            var reader = blocked(scheduler(), far.in()::readAllBytes);
            near.out().write(7);
            near.closeWrite();
            assertThat((byte[]) reader.await()).containsExactly(7);
        }
    }

    @Test
    void closeEndsAcceptsAndFreesThePortAtOnce() {
        Rig.run(
                2,
                () -> {
                    InetSocketAddress address = LOOPBACK;
                    for (int round = 0; round < 50; round++) {
                        var listener = Listener.listen(address);
                        address = listener.address();
                        var first = blocked(scheduler(), listener::accept);
                        var second = blocked(scheduler(), listener::accept);
                        listener.close();
                        Listener.listen(address).close();
                        assertThat(first.await()).isNull();
                        assertThat(second.await()).isNull();
                        assertThat(listener.accept()).isNull();
                    }
                });
    }

    /** The acceptor runs while the first closer is still waiting for the poller. */
    @Test
    void aSecondCloseAlsoReturnsWithTheAddressFree(@TempDir Path folder) {
        var path = UnixDomainSocketAddress.of(folder.resolve("s"));
        Rig.runWithoutRetakes(
                1,
                () -> {
                    for (int round = 0; round < 20; round++) {
                        boolean unix = round % 2 == 1;
                        var listener = unix ? Listener.listen(path) : Listener.listen(LOOPBACK);
                        var successor =
                                blocked(
                                        scheduler(),
                                        () -> {
                                            try (listener) {
                                                assertThat(listener.accept()).isNull();
                                            }
                                            return unix ? Listener.listen(path) : Listener.listen(listener.address());
                                        });
                        listener.close();
                        assertThat(successor.await()).isInstanceOf(Listener.class);
                        ((Listener) successor.await()).close();
                    }
                });
    }

    @Test
    void aListenerSurvivesADeadlineAndAnInterrupt() {
        Rig.runWithoutRetakes(
                1,
                () -> {
                    try (var listener = Listener.listen(LOOPBACK)) {
                        listener.setDeadline(Instant.now().plusMillis(5));
                        assertThatThrownBy(listener::accept).isInstanceOf(SocketTimeoutException.class);
                        listener.setDeadline(null);
                        var interrupted = blocked(scheduler(), listener::accept);
                        interrupted.thread().interrupt();
                        assertThat(interrupted.await()).isInstanceOf(CancellationException.class);
                        var next = blocked(scheduler(), listener::accept);
                        assertTalks(Conn.dial(listener.address()), (Conn) next.await());
                    }
                });
    }

    @Test
    void errorsNameTheAddress() throws Exception {
        InetSocketAddress address;
        try (var listener = Listener.listen(LOOPBACK)) {
            address = listener.address();
            assertThatThrownBy(() -> Listener.listen(address))
                    .isInstanceOf(BindException.class)
                    .hasMessageStartingWith("Cannot listen on " + address);
        }
        assertThatThrownBy(() -> Conn.dial(address))
                .isInstanceOf(ConnectException.class)
                .hasMessageStartingWith("Cannot connect to " + address);
    }

    @Test
    void ipv6() throws Exception {
        var loopback = InetAddress.ofLiteral("::1");
        assumeTrue(NetworkInterface.getByInetAddress(loopback) != null, "This host has no IPv6");
        Rig.run(
                1,
                () -> {
                    try (var listener = Listener.listen(new InetSocketAddress(loopback, 0))) {
                        assertThat(listener.address().getAddress()).isEqualTo(loopback);
                        assertTalks(Conn.dial(listener.address()), listener.accept());
                    }
                });
    }

    @Test
    void unixDomain(@TempDir Path folder) {
        var address = UnixDomainSocketAddress.of(folder.resolve("s"));
        Rig.run(
                1,
                () -> {
                    try (var listener = Listener.listen(address)) {
                        assertThat(listener.localAddress()).isEqualTo(address);
                        assertThatThrownBy(listener::address).hasMessageContaining("localAddress()");
                        var accepted = blocked(scheduler(), listener::accept);
                        assertTalks(Conn.dial(Context.background(), address), (Conn) accepted.await());
                    }
                    assertThat(address.getPath()).doesNotExist();
                    assertThatThrownBy(() -> Conn.dial(address)).hasMessageContaining(address.toString());
                });
    }

    @Test
    void aFileInTheWayOfAUnixSocketIsLeftAlone(@TempDir Path folder) throws Exception {
        Path file = Files.writeString(folder.resolve("s"), "precious");
        assertThatThrownBy(() -> Listener.listen(UnixDomainSocketAddress.of(file))).isInstanceOf(BindException.class);
        assertThat(file).hasContent("precious");
    }

    @Test
    void closingLeavesTheFileOfASuccessorAlone(@TempDir Path folder) throws Exception {
        var address = UnixDomainSocketAddress.of(folder.resolve("s"));
        var old = Listener.listen(address);
        Files.delete(address.getPath());
        try (var _ = Listener.listen(address)) {
            old.close();
            Conn.dial(address).close();
            Files.delete(address.getPath()); // Nor does a missing file make closing fail.
        }
    }

    @Test
    void aDroppedUnixListenerLeavesNoFile(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("s");
        Listener.listen(UnixDomainSocketAddress.of(file));
        Rig.until(() -> {
            System.gc();
            return Files.notExists(file);
        });
    }

    /** Linux ignores a connection request while the listener's queue is full, and a backlog of 1 holds two. */
    @Test
    @EnabledOnOs(OS.LINUX)
    void aDialThatWaitsCanTimeOutBeCancelledSucceedOrBeRefused() {
        Rig.runWithoutRetakes(
                1,
                () -> {
                    try (var opening = new Full();
                            var closing = new Full()) {
                        try (var context = Context.background().withTimeout(millis(20))) {
                            assertThatThrownBy(() -> Conn.dial(context, opening.address))
                                    .isInstanceOf(DeadlineExceededException.class);
                            assertThat(Thread.interrupted()).isFalse();
                        }
                        var interrupted = blocked(scheduler(), () -> Conn.dial(opening.address));
                        interrupted.thread().interrupt();
                        assertThat(interrupted.await()).isInstanceOf(CancellationException.class);

                        var lucky = blocked(scheduler(), () -> Conn.dial(opening.address));
                        var unlucky = blocked(scheduler(), () -> Conn.dial(closing.address));
                        opening.server.accept().close();
                        closing.server.close();
                        ((Conn) lucky.await()).close();
                        assertThat(unlucky.await()).isInstanceOf(ConnectException.class);
                    }
                    Rig.until(() -> !Pair.anyRegistered());
                });
    }

    private static final class Full implements AutoCloseable {
        final ServerSocket server = new ServerSocket(0, 1, LOOPBACK.getAddress());
        final InetSocketAddress address = (InetSocketAddress) server.getLocalSocketAddress();
        final Pair queued = new Pair(Conn.dial(address), Conn.dial(address));

        Full() throws IOException {}

        @Override
        public void close() throws IOException {
            queued.close();
            server.close();
        }
    }
}
