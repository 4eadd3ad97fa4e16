package dev.weft.nats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.weft.testkit.Child;

import io.nats.client.Connection;
import io.nats.client.ErrorListener;
import io.nats.client.Nats;
import io.nats.client.Options;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A real broker on loopback, which can be killed and started again on the same port and files. */
final class NatsServer implements AutoCloseable {
    private static final Pattern LISTENING = Pattern.compile("client connections on 127\\.0\\.0\\.1:(\\d+)");

    private final Path program = find();
    private final Path store;
    private int port = -1;
    private Child.Running running;

    NatsServer(Path store) throws Exception {
        this.store = store;
        start();
    }

    static Connection connect(String url) throws IOException, InterruptedException {
        return Nats.connect(
                Options.builder()
                        .server(url)
                        .maxReconnects(-1)
                        .reconnectWait(Duration.ofMillis(100))
                        .connectionTimeout(Duration.ofSeconds(20))
                        .errorListener(new ErrorListener() {})
                        .build());
    }

    String url() {
        return "nats://127.0.0.1:" + port;
    }

    void start() throws Exception {
        running =
                Child.command(program, "-js", "-a", "127.0.0.1", "-p", port, "-sd", store, "-l", "/dev/stdout").start();
        String log = running.awaitOutput("Server is ready");
        port = Integer.parseInt(LISTENING.matcher(log).results().findFirst().orElseThrow().group(1));
    }

    /** Stops the process where it is, with its connections open. */
    void freeze() throws Exception {
        signal("STOP");
    }

    void thaw() throws Exception {
        signal("CONT");
    }

    /** Kills the process, with no chance to tidy up. */
    @Override
    public void close() throws IOException {
        running.close();
    }

    private void signal(String name) throws Exception {
        Child.command("sh", "-c", "kill -" + name + " " + running.process().pid()).run().assertSuccess();
    }

    private static Path find() {
        return Stream.of((System.getenv("PATH") + File.pathSeparator + "/usr/sbin").split(File.pathSeparator))
                .map(directory -> Path.of(directory, "nats-server"))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseGet(() -> {
                    String problem = "nats-server is not on PATH. On Debian: apt-get install nats-server";
                    assertThat(System.getenv("CI")).withFailMessage(problem).isNull();
                    return abort(problem);
                });
    }
}
