package dev.weft.time;

import dev.weft.chan.RecvChan;

import java.time.Duration;
import java.time.Instant;

/**
 * A channel that delivers a tick every period. A slow receiver finds one tick waiting and misses the others; the ticks
 * do not drift. No stale tick arrives after {@link #stop} or {@link #reset} returns. A ticker that nobody waits on
 * costs no time and is plain garbage, stopped or not.
 */
public sealed interface Ticker extends RecvChan<Instant>, AutoCloseable permits TickerChannel {
    /** A ticker whose first tick is one {@code period}, which must be positive, from now. */
    static Ticker every(Duration period) {
        var ticker = new TickerChannel();
        ticker.reset(period);
        return ticker;
    }

    /** Stops the ticks, and says whether the ticker was running. */
    boolean stop();

    /**
     * Starts again with a new period, and says whether the ticker was running.
     *
     * @throws IllegalStateException if it is closed
     */
    boolean reset(Duration period);

    /** Stops the ticker for good and closes its channel, so that receivers get null and loops over it end. */
    @Override
    void close();
}
