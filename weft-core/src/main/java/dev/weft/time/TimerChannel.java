package dev.weft.time;

import dev.weft.chan.impl.Receiving;
import dev.weft.internal.sched.Clock;
import dev.weft.internal.sched.Engine;
import dev.weft.internal.sched.M;
import dev.weft.internal.sched.Parker;
import dev.weft.internal.sched.Placement;
import dev.weft.internal.sched.Selectable;
import dev.weft.internal.sched.Timer;
import dev.weft.internal.sched.Waiter;
import dev.weft.sched.Task;
import dev.weft.sched.impl.TaskGoroutine;

import org.jspecify.annotations.Nullable;

import java.time.Instant;

/**
 * A channel whose only content is a deadline: a tick is there exactly when the clock has reached it. Nothing is ever
 * buffered, so stopping or resetting leaves no stale tick.
 *
 * <p>Invariants. The lock guards all writes. The timer is in a heap only while somebody waits or a task has yet to
 * start, so the scheduler does not keep an abandoned channel alive. Meanwhile only the timer delivers: it starts the
 * task, and gives the tick to the longest waiter.
 */
abstract class TimerChannel extends Receiving<Instant> {
    private final Engine engine = Engine.current();
    private final @Nullable Task task;
    private volatile long deadline = Clock.NEVER;
    private volatile boolean closed;
    private @Nullable TaskGoroutine unstarted;
    private long period;
    private boolean running;
    private @Nullable Timer timer;

    /**
     * The {@link Engine#moment} at which the clock last showed the tick to be still ahead. A hint: races only cost
     * time.
     */
    private int earlyAt;

    TimerChannel(@Nullable Task task) {
        this.task = task;
    }

    /** Makes the next tick due after {@code delay}, and returns whether one, or the task, was still to come. */
    final boolean set(long delay, long newPeriod) {
        M.checkpoint();
        long due = Clock.after(engine.nanoTime(), delay);
        TaskGoroutine goroutine = task == null ? null : new TaskGoroutine(null, task);
        acquire();
        try {
            if (closed) {
                throw new IllegalStateException("The timer is closed");
            }
            period = newPeriod;
            earlyAt = delay > 0 ? engine.moment() : 0;
            return change(due, true, goroutine);
        } finally {
            release();
        }
    }

    public final boolean stop() {
        M.checkpoint();
        acquire();
        boolean wasRunning = change(Clock.NEVER, false, null);
        release();
        return wasRunning;
    }

    public final void close() {
        M.checkpoint();
        acquire();
        change(Clock.NEVER, false, null);
        closed = true;
        release();
        wakeAll(null);
    }

    private boolean change(long due, boolean runs, @Nullable TaskGoroutine goroutine) {
        boolean wasRunning = running;
        running = runs;
        deadline = due;
        unstarted = goroutine;
        reschedule();
        return wasRunning;
    }

    private void reschedule() {
        if (timer != null) {
            timer.cancel();
        }
        long due = first() != null || unstarted != null ? deadline : Clock.NEVER;
        if (due != Clock.NEVER) {
            if (timer == null) {
                timer =
                        new Timer() {
                            @Override
                            protected void fire() {
                                deliver();
                            }
                        };
            }
            engine.timers.schedule(timer, due);
        }
    }

    private void deliver() {
        long now = engine.nanoTime();
        Parker receiver = null;
        TaskGoroutine due = null;
        acquire();
        try {
            if (deadline <= now && unstarted != null) {
                due = unstarted;
                unstarted = null;
                running = false;
            }
            if (deadline <= now && first() != null) {
                receiver = claimFirst(tick(now));
                if (receiver != null) {
                    advance(now);
                }
            }
            reschedule();
        } finally {
            release();
            if (receiver != null) {
                receiver.wake(Placement.URGENT);
            }
            if (due != null) {
                engine.spawnCallback(due, Placement.URGENT);
            }
        }
    }

    private Instant tick(long now) {
        return engine.now().minusNanos(now - deadline);
    }

    private void advance(long now) {
        deadline = period == 0 ? Clock.NEVER : Clock.after(now - (now - deadline) % period, period);
        running &= period != 0;
    }

    @Override
    public final boolean looksReady() {
        return closed || (isDue() && first() == null && unstarted == null);
    }

    /** Reading the clock costs more than the rest of a select, so a busy loop does it once a moment. */
    @Override
    public final boolean looksReadyAtAGlance() {
        int moment = engine.moment();
        if (moment != 0 && moment == earlyAt) {
            return closed;
        }
        boolean ready = looksReady();
        earlyAt = ready ? 0 : moment;
        return ready;
    }

    private boolean isDue() {
        long due = deadline;
        if (due == Clock.NEVER || due > engine.nanoTime()) {
            return false;
        }
        earlyAt = 0;
        return true;
    }

    @Override
    public final @Nullable Object attempt() {
        long now = engine.nanoTime();
        acquire();
        try {
            if (deadline > now || first() != null || unstarted != null) {
                return closed ? null : Selectable.NOT_READY;
            }
            Instant tick = tick(now);
            advance(now);
            return tick;
        } finally {
            release();
        }
    }

    /** Does not read the clock: if the tick has just come due, the timer delivers it. */
    @Override
    public final boolean enqueue(Waiter waiter) {
        acquire();
        try {
            if (closed) {
                return false;
            }
            add(waiter);
            if (first() == waiter && unstarted == null) { // A task's timer stays put: adding it again could fail.
                reschedule();
            }
            return true;
        } catch (OutOfMemoryError e) {
            remove(waiter);
            throw e;
        } finally {
            release();
        }
    }

    @Override
    protected final void withdrawn(Waiter waiter) {
        if (first() == null && unstarted == null) {
            reschedule();
        }
    }

    @Override
    public final @Nullable Object result(Waiter claimed) {
        return claimed.take();
    }

    @Override
    public final boolean isDrained() {
        return closed;
    }

    @Override
    public final int size() {
        return isDue() ? 1 : 0;
    }

    @Override
    protected final int available() {
        return size();
    }

    @Override
    public final int capacity() {
        return 1;
    }
}
