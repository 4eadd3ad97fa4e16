package dev.weft.examples;

import static org.assertj.core.api.Assertions.assertThat;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.testkit.Child;

import org.junit.jupiter.api.Test;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;

class ChatServerTest {
    private static final class Guest implements AutoCloseable {
        final Socket socket;
        final BufferedReader in;

        Guest(int port, int number) throws IOException {
            socket = new Socket(InetAddress.getLoopbackAddress(), port);
            socket.setTcpNoDelay(true);
            in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
            hears("* guest-" + number + " joined");
        }

        void says(String text) throws IOException {
            socket.getOutputStream().write(text.getBytes(UTF_8));
        }

        void hears(String... lines) throws IOException {
            for (String line : lines) {
                assertThat(in.readLine()).isEqualTo(line);
            }
        }

        @Override
        public void close() throws IOException {
            socket.close();
        }
    }

    @Test
    void relaysEvictsAndSaysGoodbye() throws Exception {
        try (Child.Running server = Launcher.startExample("ChatServer", 0)) {
            int port = Integer.parseInt(server.awaitOutput("\n").replaceAll("\\D", ""));
            try (var first = new Guest(port, 1)) {
                relays(first, port);
                evicts(first, port);
                server.process().toHandle().destroy();
                first.hears("* the server is shutting down");
                assertThat(first.in.readLine()).isNull();
            }
            Child.Result result = server.await();
            assertThat(result.lines()).endsWith("stopped");
            assertThat(result.err()).doesNotContain("Exception");
        }
    }

    private static void relays(Guest first, int port) throws IOException {
        try (var second = new Guest(port, 2)) {
            second.says("grüß \033[2Jdich\r\n" + "x".repeat(1001) + "\nlast");
            second.socket.shutdownOutput();
            String[] heard = {"guest-2: grüß [2Jdich", "guest-2: " + "x".repeat(1000), "guest-2: x", "guest-2: last"};
            second.hears(heard);
            assertThat(second.in.readLine()).isNull();
            first.hears("* guest-2 joined");
            first.hears(heard);
            first.hears("* guest-2 left");
        }
    }

    /** The first guest talks until the third, who reads nothing, is thrown out, and misses none of its own lines. */
    private static void evicts(Guest first, int port) throws IOException {
        try (var deaf = new Guest(port, 3)) {
            first.hears("* guest-3 joined");
            String padding = "y".repeat(900);
            boolean evicted = false;
            int said = 0;
            for (int heard = 0; !evicted || heard < said; ) {
                while (!evicted && said < heard + 32) {
                    first.says(said++ + padding + "\n");
                }
                String line = first.in.readLine();
                if (line.equals("* guest-3 was too slow and has been evicted")) {
                    evicted = true;
                } else {
                    assertThat(line).isEqualTo("guest-1: " + heard++ + padding);
                }
            }
            assertThat(deaf.in.lines().count()).as("lines before the server hung up").isLessThan(said);
        }
    }
}
