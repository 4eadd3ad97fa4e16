package dev.weft.test;

import java.time.Duration;
import java.util.Objects;

/**
 * When a simulation counts as endless.
 *
 * @param steps the most steps in one schedule; a step is a Weft operation, a goroutine's turn or a timer's firing
 * @param stall the most real time that one step may take; time for which the whole JVM is suspended does not count
 */
public record Limits(long steps, Duration stall) {
    /** A million steps, and ten seconds for each. */
    public static final Limits DEFAULT = new Limits(Limits.DEFAULT_STEPS, Duration.ofSeconds(Limits.DEFAULT_STALL));

    static final long DEFAULT_STEPS = 1_000_000;
    static final long DEFAULT_STALL = 10;

    /** Both must be positive. */
    public Limits {
        if (steps < 1) {
            throw new IllegalArgumentException("steps must be at least 1, not " + steps);
        }
        if (!Objects.requireNonNull(stall, "stall").isPositive()) {
            throw new IllegalArgumentException("stall must be positive, not " + stall);
        }
    }

    /** These limits, with another number of steps. */
    public Limits withSteps(long steps) {
        return new Limits(steps, stall);
    }

    /** These limits, with another time for one step. */
    public Limits withStall(Duration stall) {
        return new Limits(steps, stall);
    }
}
