package dev.weft.internal.sched;

import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/** Monotonic time as positive nanoseconds, so that deadlines compare with {@code <} and saturate at never. */
public final class Clock {
    /** The deadline that is never reached. */
    public static final long NEVER = Long.MAX_VALUE;

    private static final long ORIGIN = System.nanoTime() - 1;

    private Clock() {}

    /** The real time. */
    public static long nanoTime() {
        return System.nanoTime() - ORIGIN;
    }

    /** The deadline {@code nanos} after {@code now}; a negative delay is due at once. */
    public static long after(long now, long nanos) {
        long deadline = now + Math.max(0, nanos);
        return deadline < 0 ? NEVER : deadline;
    }

    /** The argument called {@code name} in nanoseconds, saturating. */
    public static long nanos(Duration duration, String name) {
        return TimeUnit.NANOSECONDS.convert(Objects.requireNonNull(duration, name));
    }
}
