package dev.weft.test;

import dev.weft.internal.sched.G;
import dev.weft.internal.sched.Strand;
import dev.weft.internal.sched.Work;

import org.jspecify.annotations.Nullable;

/** A goroutine as a schedule sees it. Only the M writes the fields. */
final class Actor extends Contender {
    final G goroutine;

    /** Null until the goroutine has started. */
    @Nullable Strand strand;

    /** Whether it is among the contenders. */
    boolean queued;

    /** Whether it was told to yield before an operation, which it does first in its next turn. */
    boolean preempted;

    /** The stack at that operation, if source lines are being recorded. */
    @Nullable Throwable call;

    /** Whether it has been interrupted because the schedule failed. */
    boolean dismissed;

    /** Its monitors, if they have been looked up since it last ran. */
    @Nullable MonitorUse monitors;

    Actor(G goroutine) {
        this.goroutine = goroutine;
    }

    /** Weft's own timed waits use its timers, so this one is the JDK's, on the real clock. */
    boolean isInTimedWait() {
        return strand != null && strand.thread().getState() == Thread.State.TIMED_WAITING;
    }

    /** What the M must dispatch to run it. */
    Work work() {
        return strand != null ? strand : goroutine;
    }
}
