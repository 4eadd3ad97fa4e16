package dev.weft.test;

import org.jspecify.annotations.Nullable;

import java.io.Serial;

/**
 * A schedule that failed. The message has the seed, what went wrong, the last steps and a dump of the goroutines. The
 * cause is what a goroutine threw, or where the code left the simulation, if either happened.
 */
public final class SimulationError extends AssertionError {
    @Serial private static final long serialVersionUID = 1;

    private final long seed;

    SimulationError(long seed, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.seed = seed;
    }

    /** The seed with which {@link Simulation#run} replays the failure. */
    public long seed() {
        return seed;
    }
}
