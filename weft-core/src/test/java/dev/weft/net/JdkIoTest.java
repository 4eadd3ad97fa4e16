package dev.weft.net;

import static dev.weft.Weft.async;
import static dev.weft.Weft.scheduler;
import static dev.weft.net.Pair.FLOOD;
import static dev.weft.net.Pair.LOOPBACK;
import static dev.weft.net.Pair.blocked;
import static dev.weft.net.Pair.noise;

import static org.assertj.core.api.Assertions.assertThat;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;

import dev.weft.support.Rig;
import dev.weft.sync.Group;
import dev.weft.testkit.Child;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;

import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/**
 * The JDK's own I/O, with both parties on one P: a wait that held it would hang. What parks is tested with retakes off,
 * and what holds its OS thread relies on them.
 */
class JdkIoTest {
    private static void assertEchoes(ServerSocket server, Socket near) throws Exception {
        var echo =
                async(() -> {
                    try (Socket far = server.accept()) {
                        return far.getInputStream().transferTo(far.getOutputStream());
                    }
                });
        near.connect(server.getLocalSocketAddress());
        byte[] sent = noise(FLOOD / 8);
        var received = async(() -> near.getInputStream().readNBytes(sent.length));
        near.getOutputStream().write(sent);
        assertThat(Arrays.mismatch(received.await(), sent)).isEqualTo(-1);
        near.shutdownOutput();
        assertThat(echo.await()).isEqualTo(sent.length);
    }

    @Test
    void socket() {
        Rig.runWithoutRetakes(
                1,
                () -> {
                    try (var server = new ServerSocket(0, 1, LOOPBACK.getAddress());
                            var near = new Socket()) {
                        assertEchoes(server, near);
                    }
                });
    }

    @Test
    void sslSocket(@TempDir Path folder) throws Exception {
        SSLContext tls = selfSigned(folder.resolve("keys.p12"));
        Rig.runWithoutRetakes(
                1,
                () -> {
                    try (var server = tls.getServerSocketFactory().createServerSocket(0, 1, LOOPBACK.getAddress());
                            var near = tls.getSocketFactory().createSocket()) {
                        assertEchoes(server, near);
                    }
                });
    }

    private static SSLContext selfSigned(Path file) throws Exception {
        String password = "for-this-test";
        Child.command(Path.of(System.getProperty("java.home"), "bin", "keytool"), "-J-XX:TieredStopAtLevel=1")
                .args(
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=localhost",
                        "-keystore",
                        file,
                        "-storepass",
                        password)
                .run()
                .assertSuccess();
        var store = KeyStore.getInstance(file.toFile(), password.toCharArray());
        var keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(store, password.toCharArray());
        var trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        var tls = SSLContext.getInstance("TLS");
        tls.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return tls;
    }

    /** No handler answers until all have their request, so all the clients and handlers wait at once. */
    @Test
    void httpClientAndServer() {
        int requests = 8;
        var arrived = new CountDownLatch(requests);
        Rig.runWithoutRetakes(
                1,
                () -> {
                    var server = HttpServer.create(LOOPBACK, 0);
                    server.setExecutor(scheduler().executor());
                    server.createContext(
                            "/",
                            exchange -> {
                                try (exchange) {
                                    arrived.countDown();
                                    arrived.await();
                                    byte[] body = exchange.getRequestURI().getPath().getBytes(UTF_8);
                                    exchange.sendResponseHeaders(200, body.length);
                                    exchange.getResponseBody().write(body);
                                } catch (InterruptedException e) {
                                    Thread.currentThread().interrupt();
                                }
                            });
                    server.start();
                    try (var client = HttpClient.newBuilder().executor(scheduler().executor()).build();
                            var group = Group.open()) {
                        for (String path : IntStream.range(0, requests).mapToObj(i -> "/" + i).toList()) {
                            var uri =
                                    new URI(
                                            "http",
                                            null,
                                            LOOPBACK.getHostString(),
                                            server.getAddress().getPort(),
                                            path,
                                            null,
                                            null);
                            var request = HttpRequest.newBuilder(uri).build();
                            group.go(() ->
                                    assertThat(client.send(request, BodyHandlers.ofString()).body()).isEqualTo(path));
                        }
                    } finally {
                        server.stop(0);
                    }
                });
    }

    @Test
    void pipe() {
        Rig.runWithoutRetakes(
                1,
                () -> {
                    Pipe pipe = Pipe.open();
                    try (var source = pipe.source();
                            var sink = pipe.sink()) {
                        var reader = blocked(scheduler(), () -> source.read(ByteBuffer.allocate(8)));
                        sink.write(ByteBuffer.allocate(3));
                        assertThat(reader.await()).isEqualTo(3);
                    }
                });
    }

    /** Opening a named pipe blocks in the kernel until the other end is opened too. */
    @Test
    @DisabledOnOs(OS.WINDOWS)
    void fileThatBlocks(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("fifo");
        Child.command("mkfifo", file).run().assertSuccess();
        Rig.run(
                1,
                () -> {
                    var read =
                            async(() -> {
                                try (var lines = Files.newBufferedReader(file)) {
                                    return lines.readLine();
                                }
                            });
                    Files.writeString(file, "weft");
                    assertThat(read.await()).isEqualTo("weft");
                });
    }

    /** More than the pipes hold, so the writer blocks in the kernel until the reader has run. */
    @Test
    @DisabledOnOs(OS.WINDOWS)
    void subprocess() {
        Rig.run(
                1,
                () -> {
                    Process cat = new ProcessBuilder("cat").start();
                    try {
                        var status = async(cat::waitFor);
                        var received = async(cat.getInputStream()::readAllBytes);
                        try (var input = cat.getOutputStream()) {
                            input.write(noise(FLOOD));
                        }
                        assertThat(Arrays.mismatch(received.await(), noise(FLOOD))).isEqualTo(-1);
                        assertThat(status.await()).isZero();
                    } finally {
                        cat.destroyForcibly();
                    }
                });
    }
}
