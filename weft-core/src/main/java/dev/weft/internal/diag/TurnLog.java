package dev.weft.internal.diag;

import dev.weft.internal.sched.Clock;
import dev.weft.internal.sched.M;

import org.jspecify.annotations.Nullable;

/**
 * One M's log, which makes one event of the start and end of a turn, so that a dropped event leaves no half behind.
 *
 * <p>Invariant: the lock guards {@code start} and {@code callStart}, which the drainer moves when it cuts a turn. Only
 * the M writes the other fields.
 */
final class TurnLog extends EventLog {
    static final String ENDED = "ended";
    static final String PREEMPTED = "preempted";
    static final String YIELDED = "yielded";
    static final String PARKED = "parked";
    static final String RUNNING = "running";

    private static final long NOT_OPEN = 0;

    final Recorder owner;
    final M m;
    long goroutine;

    /** Why the turn is about to end, if that has been announced. */
    @Nullable String outcome;

    private int proc;
    private long start;
    private long callStart;

    TurnLog(Recorder owner, M m) {
        this.owner = owner;
        this.m = m;
    }

    /** Ends the turn in progress, if any, and starts one for {@code next} unless that is negative. */
    void change(String defaultOutcome, long next, boolean inCall) {
        acquire();
        try {
            long now = Clock.nanoTime();
            record(now, outcome != null ? outcome : defaultOutcome);
            outcome = null;
            goroutine = Math.max(0, next);
            proc = m.procIndex();
            start = next < 0 ? NOT_OPEN : now;
            callStart = inCall ? now : NOT_OPEN;
        } finally {
            release();
        }
    }

    void call(boolean entering) {
        acquire();
        try {
            long now = Clock.nanoTime();
            recordCall(now);
            callStart = entering ? now : NOT_OPEN;
        } finally {
            release();
        }
    }

    void moved() {
        int now = m.procIndex();
        if (now != proc) {
            cut();
            proc = now;
        }
    }

    /** Records the turn so far. The drainer calls this too, so that a trace shows a goroutine that never stops. */
    void cut() {
        acquire();
        try {
            long now = Clock.nanoTime();
            record(now, RUNNING);
            start = start == NOT_OPEN ? NOT_OPEN : now;
            callStart = callStart == NOT_OPEN ? NOT_OPEN : now;
        } finally {
            release();
        }
    }

    private void record(long now, String how) {
        recordCall(now);
        if (start != NOT_OPEN) {
            addLocked(Kind.RUN, m.engine(), start, proc, goroutine, now - start, how);
        }
    }

    private void recordCall(long now) {
        if (callStart != NOT_OPEN) {
            addLocked(Kind.SYSCALL, m.engine(), callStart, proc, goroutine, now - callStart, "");
        }
    }
}
