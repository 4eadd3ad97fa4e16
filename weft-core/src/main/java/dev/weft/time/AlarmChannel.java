package dev.weft.time;

import dev.weft.internal.sched.Clock;
import dev.weft.sched.Task;

import org.jspecify.annotations.Nullable;

import java.time.Duration;

/** A timer channel with no period. */
final class AlarmChannel extends TimerChannel implements Alarm {
    private AlarmChannel(@Nullable Task task) {
        super(task);
    }

    static AlarmChannel start(long delay, @Nullable Task task) {
        var alarm = new AlarmChannel(task);
        alarm.set(delay, 0);
        return alarm;
    }

    @Override
    public boolean reset(Duration delay) {
        return set(Clock.nanos(delay, "delay"), 0);
    }
}
