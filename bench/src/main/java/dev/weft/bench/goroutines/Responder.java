package dev.weft.bench.goroutines;

import static dev.weft.Weft.go;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.weft.Weft;
import dev.weft.bench.Work;
import dev.weft.net.Conn;
import dev.weft.net.Listener;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;

/**
 * Answers every HTTP request on a loopback port, which it prints. It is the twin of {@code responder/main.go}. Its
 * argument is the number of computing goroutines a processor.
 */
public final class Responder {
    private static final byte[] HEAD_END = "\r\n\r\n".getBytes(US_ASCII);
    private static final byte[] RESPONSE =
            "HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\nContent-Length: 6\r\n\r\nhello\n".getBytes(US_ASCII);

    private Responder() {}

    @SuppressWarnings("AddressSelection") // The load is aimed at this very address.
    public static void main(String[] args) throws IOException {
        int hogs = Integer.parseInt(args[0]) * Weft.scheduler().procs();
        try (var listener = Listener.listen(new InetSocketAddress("127.0.0.1", 0))) {
            System.out.println(listener.address().getPort());
            for (int i = 0; i < hogs; i++) {
                go(() -> {
                    while (!Thread.currentThread().isInterrupted()) {
                        Work.compute();
                    }
                });
            }
            Weft.run(() -> {
                for (Conn next = listener.accept(); next != null; next = listener.accept()) {
                    Conn conn = next;
                    go(() -> serve(conn));
                }
            });
        }
    }

    private static void serve(Conn conn) {
        try (conn) {
            respond(conn.in(), conn.out());
        } catch (IOException _) {
            // A client that resets has left. The load generator counts the errors that matter.
        }
    }

    /** Writes a response for each request head, however the reads divide them. */
    static void respond(InputStream in, OutputStream out) throws IOException {
        byte[] buffer = new byte[1024];
        int matched = 0;
        for (int n = in.read(buffer); n >= 0; n = in.read(buffer)) {
            for (int i = 0; i < n; i++) {
                matched = buffer[i] == HEAD_END[matched] ? matched + 1 : 0;
                if (matched == HEAD_END.length) {
                    matched = 0;
                    out.write(RESPONSE);
                }
            }
        }
    }
}
