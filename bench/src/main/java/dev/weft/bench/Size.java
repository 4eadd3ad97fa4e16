package dev.weft.bench;

import java.time.Duration;

/**
 * How much work a run does.
 *
 * @param scale multiplies every count
 * @param window how long the rows that watch the clock watch it
 */
public record Size(double scale, Duration window) {
    /** The window is fixed in {@code reference.go}, whatever the scale. */
    public Size(double scale) {
        this(scale, Duration.ofSeconds(2));
    }

    public int of(int count) {
        return Math.max(1, (int) (count * scale));
    }
}
