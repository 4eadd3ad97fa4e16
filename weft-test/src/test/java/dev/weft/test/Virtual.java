package dev.weft.test;

import static dev.weft.Weft.now;

import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weft.sched.Task;

import java.time.Duration;
import java.time.Instant;

/** What the tests in virtual time share. */
final class Virtual {
    static final Instant START = Instant.parse("2000-01-01T00:00:00Z");
    static final Duration SECOND = Duration.ofSeconds(1);
    static final Duration HUGE = Duration.ofSeconds(Long.MAX_VALUE);
    static final Duration CENTURY = Duration.ofDays(36_525);

    private Virtual() {}

    static Duration seconds(long count) {
        return Duration.ofSeconds(count);
    }

    /** The instant so many seconds into a simulation. */
    static Instant at(long seconds) {
        return START.plusSeconds(seconds);
    }

    static Duration elapsed() {
        return START.until(now());
    }

    static SimulationError failureOf(Task task) {
        return assertThrows(SimulationError.class, () -> Simulation.run(1, task));
    }
}
