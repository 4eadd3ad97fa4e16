package dev.weft.internal.sched;

import org.jspecify.annotations.Nullable;

import java.time.Instant;

/**
 * Replaces a one-P scheduler's clock and choices. The monitor then neither preempts, retakes nor fires timers; the
 * director fires them through {@link Timers}. All but the clock is called on the M's OS thread, and must not block.
 */
public interface Director {
    /** Virtual monotonic time; positive. */
    long nanoTime();

    /** Virtual wall-clock time. */
    Instant now();

    /** A number below {@code bound}: which ready case a select takes. */
    int choose(int bound);

    /** Called by the running work at the start of each operation. If true it yields, and is offered again. */
    boolean shouldYield(@Nullable Work running);

    /** Picks what runs next from all that {@link Engine#takeRunnable} has given it; null lets the M sleep. */
    @Nullable Work next(M m);
}
