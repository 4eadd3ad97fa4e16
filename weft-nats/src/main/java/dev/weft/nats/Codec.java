package dev.weft.nats;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;

/**
 * Turns jobs into bytes and back. It is called from many goroutines at once. What it throws reaches the caller of
 * {@code send} or {@link Delivery#value}, a checked exception inside a {@link
 * java.util.concurrent.CompletionException}.
 *
 * @param <T> the type of the jobs
 */
public interface Codec<T> {
    /** The body of the job's message. */
    byte[] encode(T job) throws Exception;

    /** The job in a message's body. */
    T decode(byte[] body) throws Exception;

    /** Text as UTF-8. Malformed text is refused, never altered. */
    static Codec<String> utf8() {
        return new Codec<>() {
            @Override
            public byte[] encode(String job) throws CharacterCodingException {
                ByteBuffer encoded = StandardCharsets.UTF_8.newEncoder().encode(CharBuffer.wrap(job));
                var body = new byte[encoded.remaining()];
                encoded.get(body);
                return body;
            }

            @Override
            public String decode(byte[] body) throws CharacterCodingException {
                return StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(body)).toString();
            }
        };
    }
}
