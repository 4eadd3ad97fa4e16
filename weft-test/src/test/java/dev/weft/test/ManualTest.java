package dev.weft.test;

import static dev.weft.Weft.async;
import static dev.weft.Weft.go;
import static dev.weft.Weft.produce;
import static dev.weft.Weft.sleep;
import static dev.weft.Weft.ticker;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.chan.RecvChan;
import dev.weft.sync.Context;

import org.junit.jupiter.api.Test;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** The examples in the manual and the Javadoc. */
class ManualTest {
    @Test
    void explore() {
        // @start region=explore
        Simulation.explore(
                1_000,
                () -> {
                    try (var context = Context.background().withTimeout(Duration.ofHours(1))) {
                        var answer =
                                async(() -> {
                                    sleep(Duration.ofMinutes(59));
                                    return 42;
                                });
                        assertEquals(42, context.call(answer::await));
                    }
                });
        // @end
    }

    // @start region=simulated
    @Simulated
    void beatsOnceAMinute() {
        var beats = new AtomicInteger();
        try (var minutes = ticker(Duration.ofMinutes(1))) {
            go(() -> minutes.forEach(_ -> beats.incrementAndGet()));
            sleep(Duration.ofHours(1));
            Simulation.awaitIdle(); // The last tick is due at the same instant.
            assertEquals(60, beats.get());
        }
    }

    // @end

    // @start region=leaks
    @Test
    @NoLeaks
    void readsToTheEnd() {
        RecvChan<String> words = produce(0, out -> out.send("weft"));
        assertEquals(List.of("weft"), words.stream().toList());
    }
    // @end
}
