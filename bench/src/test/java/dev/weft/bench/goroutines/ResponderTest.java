package dev.weft.bench.goroutines;

import static org.assertj.core.api.Assertions.assertThat;

import static java.nio.charset.StandardCharsets.US_ASCII;

import org.junit.jupiter.api.Test;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;

class ResponderTest {
    @Test
    void answersEachWholeRequestOnceWhereverAReadEnds() throws IOException {
        // The length is odd, so the reads end at every place in a request.
        String request = "GET / HTTP/1.1\r\nHost: a\r\n\r\n";
        var in = new ByteArrayInputStream((request.repeat(1024) + "GET /\r\n").getBytes(US_ASCII));
        var out = new ByteArrayOutputStream();
        Responder.respond(in, out);
        assertThat(out.toString(US_ASCII).lines().filter("HTTP/1.1 200 OK"::equals)).hasSize(1024);
    }
}
