package dev.weft.test;

import dev.weft.internal.sched.Controls;
import dev.weft.internal.sched.Director;
import dev.weft.internal.sched.Failure;
import dev.weft.internal.sched.G;
import dev.weft.internal.sched.Guest;
import dev.weft.internal.sched.M;
import dev.weft.internal.sched.Work;
import dev.weft.sched.Task;

import org.jspecify.annotations.Nullable;

import java.time.Instant;
import java.util.Objects;
import java.util.PrimitiveIterator;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/**
 * A scheduler that plays one {@link Schedule} after another until one fails, while the caller watches for a stall.
 * Starting threads or waking the caller would cost more than a small schedule does, so seeds come in batches.
 *
 * <p>Invariants. The caller and the M take turns: the caller fills {@code batch} and releases {@code begun}; the M
 * empties it, or stops at a verdict, and releases {@code finished}. A schedule that passes leaves no goroutine, and its
 * timers are dropped; one that fails is the last. So each starts on a scheduler as good as new.
 */
final class Stage implements Director {
    private static final Instant EPOCH = Instant.parse("2000-01-01T00:00:00Z");
    private static final int BATCH = 256;
    private static final long GLANCE_MILLIS = 50;

    /** The task's goroutine. The caller makes it, so that it inherits from the caller. */
    private static final class Main extends G {
        final long seed;
        private final Task task;

        Main(long seed, Task task) {
            super("main");
            this.seed = seed;
            this.task = task;
        }

        @Override
        protected void run() throws Exception {
            Escapes.watchForThreads();
            task.run();
        }
    }

    private final boolean traced;
    private final Limits limits;
    private final Controls controls;
    private final Queue<Main> batch = new ConcurrentLinkedQueue<>();
    private final Semaphore begun = new Semaphore(0);
    private final Semaphore finished = new Semaphore(0);
    private volatile @Nullable Schedule schedule;
    private volatile boolean interrupted;
    private volatile boolean over;

    /** The M only: whether {@code schedule} has yet to end. */
    private boolean playing;

    private Stage(boolean traced, Limits limits) {
        this.traced = traced;
        this.limits = limits;
        controls = new Controls(this);
    }

    /** Returns the verdict on the first seed that fails, if any does. */
    static @Nullable Verdict play(LongStream seeds, boolean traced, Limits limits, Task task) {
        Objects.requireNonNull(limits, "limits");
        Objects.requireNonNull(task, "task");
        if (Director.current() != null) {
            throw new IllegalStateException("A simulation cannot start inside another");
        }
        var stage = new Stage(traced, limits);
        Verdict verdict;
        try {
            verdict = stage.playAll(seeds.iterator(), task);
        } finally {
            stage.close();
        }
        if (stage.interrupted) {
            Thread.currentThread().interrupt();
            var cancelled = new CancellationException("Interrupted in a simulation");
            cancelled.initCause(verdict == null ? null : verdict.toError(""));
            throw cancelled;
        }
        return verdict;
    }

    private @Nullable Verdict playAll(PrimitiveIterator.OfLong seeds, Task task) {
        controls.start();
        Verdict verdict = null;
        while (verdict == null && !interrupted && seeds.hasNext()) {
            for (int i = 0; i < BATCH && seeds.hasNext(); i++) {
                batch.add(new Main(seeds.nextLong(), task));
            }
            begun.release();
            verdict = awaitBatch();
        }
        return verdict;
    }

    /** It counts glances instead of reading a clock, so that a pause in a debugger is no stall. */
    private @Nullable Verdict awaitBatch() {
        long patience =
                TimeUnit.MILLISECONDS.convert(limits.stall()) / GLANCE_MILLIS + Schedule.GRACE_MILLIS / GLANCE_MILLIS;
        Schedule seen = null;
        long seenSteps = 0;
        long stillGlances = 0;
        while (!glance()) {
            Schedule current = schedule;
            if (current == null) {
                continue;
            }
            if (interrupted) {
                current.fail(Fault.interrupted());
            }
            long steps = current.stepsTaken();
            stillGlances = current == seen && steps == seenSteps ? stillGlances + 1 : 0;
            seen = current;
            seenSteps = steps;
            if (stillGlances > patience) {
                over = true;
                return current.giveUp(Fault.stalled(limits.stall()));
            }
        }
        return schedule().verdict();
    }

    private boolean glance() {
        try {
            return finished.tryAcquire(GLANCE_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            interrupted = true;
            return false;
        }
    }

    private void close() {
        over = true;
        begun.release();
        controls.close();
    }

    /** The latest schedule. There is one whenever a goroutine runs. */
    Schedule schedule() {
        return Objects.requireNonNull(schedule);
    }

    @Override
    public @Nullable Work next(M m) {
        while (!over) {
            Schedule current = schedule;
            if (playing && current != null) {
                Work work = current.next();
                if (work != null) {
                    return work;
                }
                playing = false;
                controls.dropTimers();
                if (current.verdict() == null && !interrupted && !batch.isEmpty()) {
                    begin(m);
                } else {
                    finished.release();
                }
            } else {
                begun.acquireUninterruptibly();
                begin(m);
            }
        }
        while (controls.takeRunnable(m) != null) {} // What would not end must not go on outside the simulation.
        return null;
    }

    private void begin(M m) {
        Main main = batch.poll();
        if (!over && main != null) {
            schedule = new Schedule(main.seed, main, traced, limits.steps(), controls, m);
            playing = true;
        }
    }

    @Override
    public boolean shouldYield(@Nullable Work running) {
        return Thread.currentThread().isVirtual() && (over || schedule().shouldYield(running));
    }

    @Override
    public long nanoTime() {
        Schedule current = schedule;
        return current != null ? current.nanoTime() : Schedule.START;
    }

    @Override
    public Instant now() {
        return EPOCH.plusNanos(nanoTime() - Schedule.START);
    }

    @Override
    public int choose(int bound) {
        return schedule().choose(bound);
    }

    @Override
    public void forEachHeld(Consumer<Work> action) {
        Schedule current = schedule;
        if (current != null) {
            current.forEachQueued(action);
        }
    }

    @Override
    public boolean takesIntrusion(Work work) {
        if (work instanceof Guest guest) {
            Controls.dismiss(guest);
        } else if (!Escapes.isMonitorWakeUp()) {
            schedule().intruded(work);
        }
        return true;
    }

    @Override
    public boolean takesUncaught(String label, Throwable thrown) {
        schedule().fail(Fault.thrown(label, thrown));
        return true;
    }

    @Override
    public boolean takesWatch(String label, Failure failure) {
        schedule().watch(label, failure);
        return true;
    }
}
