package dev.weft.time;

import dev.weft.chan.RecvChan;
import dev.weft.internal.sched.Clock;
import dev.weft.sched.Task;

import java.time.Duration;
import java.time.Instant;
import java.util.Objects;

/**
 * A channel that delivers one tick, the time at which it was due, unless it is stopped or reset first. No stale tick
 * arrives after either returns. An alarm without a task that nobody waits on is plain garbage, stopped or not.
 */
public sealed interface Alarm extends RecvChan<Instant>, AutoCloseable permits AlarmChannel {
    /** An alarm that is due after {@code delay}: at once if that is not positive, never if it is centuries. */
    static Alarm after(Duration delay) {
        return AlarmChannel.start(Clock.nanos(delay, "delay"), null);
    }

    /** An alarm that also starts {@code task} as a goroutine each time it is due. */
    static Alarm after(Duration delay, Task task) {
        return AlarmChannel.start(Clock.nanos(delay, "delay"), Objects.requireNonNull(task, "task"));
    }

    /** Stops the alarm. Returns true if that kept its task from starting or, without one, its tick from arriving. */
    boolean stop();

    /**
     * Stops the alarm, returning what {@link #stop} would, and makes it due after {@code delay}.
     *
     * @throws IllegalStateException if it is closed
     */
    boolean reset(Duration delay);

    /** Stops the alarm for good and closes its channel, so that receivers get null. */
    @Override
    void close();
}
