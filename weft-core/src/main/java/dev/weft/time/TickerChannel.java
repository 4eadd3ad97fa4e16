package dev.weft.time;

import dev.weft.internal.sched.Clock;

import java.time.Duration;

/** A timer channel with a period. */
final class TickerChannel extends TimerChannel implements Ticker {
    TickerChannel() {
        super(null);
    }

    @Override
    public boolean reset(Duration period) {
        long nanos = Clock.nanos(period, "period");
        if (nanos <= 0) {
            throw new IllegalArgumentException("period must be positive, not " + period);
        }
        return set(nanos, nanos);
    }
}
