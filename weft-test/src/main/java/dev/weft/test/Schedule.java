package dev.weft.test;

import dev.weft.internal.sched.Clock;
import dev.weft.internal.sched.Controls;
import dev.weft.internal.sched.Event;
import dev.weft.internal.sched.Failure;
import dev.weft.internal.sched.G;
import dev.weft.internal.sched.Guest;
import dev.weft.internal.sched.M;
import dev.weft.internal.sched.Strand;
import dev.weft.internal.sched.WaitReason;
import dev.weft.internal.sched.Work;
import dev.weft.sched.Scheduler;

import org.jspecify.annotations.Nullable;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * One run of a task: who takes each step, when the clock moves, and how the run ends.
 *
 * <p>Invariants. All that decides a step is in this object and comes from the seed. Only the M uses it, apart from the
 * methods marked for any thread. The first fault stands: at the next step it becomes the verdict, and the run is then
 * <em>wound down</em>, each goroutine being interrupted and given a bounded number of steps in which to end.
 */
final class Schedule {
    /** The virtual clock's first reading. */
    static final long START = 1;

    /** How long to wait for a foreign thread: to name it in place of a deadlock, or to wind down its goroutine. */
    static final long GRACE_MILLIS = 100;

    private static final long WIND_DOWN_STEPS = 10_000;
    private static final long WIND_DOWN_STEPS_EACH = 20;
    private static final long FOREIGN_MONITOR_NAP = 20_000;

    private final long seed;
    private final G main;
    private final boolean traced;
    private final Controls controls;
    private final M m;
    private final Scheduler scheduler = Scheduler.current();
    private final Strategy strategy;
    private final Cast cast;
    private final MonitorWaiters monitorWaiters = new MonitorWaiters();
    private final Steps steps = new Steps();
    private final Map<Failure, String> watched = new LinkedHashMap<>();
    private final AtomicReference<@Nullable Fault> fault = new AtomicReference<>();
    private final BlockingQueue<Work> intrusions = new LinkedTransferQueue<>();

    private volatile long now = START;
    private volatile long taken;
    private volatile @Nullable Verdict verdict;
    private volatile @Nullable Actor running;
    private long limit;
    private boolean mainEnded;
    private @Nullable Event idle;

    /** Whether the running goroutine was at a monitor, and has shown no sign of getting in. */
    private boolean retrying;

    /** On the M. */
    Schedule(long seed, G main, boolean traced, long limit, Controls controls, M m) {
        this.seed = seed;
        this.main = main;
        this.traced = traced;
        this.limit = limit;
        this.controls = controls;
        this.m = m;
        strategy = new Strategy(seed);
        cast = new Cast(strategy);
        controls.restart(m, main);
    }

    /** Any thread. */
    long nanoTime() {
        return now;
    }

    /** Any thread. */
    long stepsTaken() {
        return taken;
    }

    /** Any thread. */
    @Nullable Verdict verdict() {
        return verdict;
    }

    /** Any thread. */
    void fail(Fault found) {
        fault.compareAndSet(null, found);
    }

    /** A foreign thread: it has made the work runnable, which is served only while the run is wound down. */
    void intruded(Work work) {
        fail(Escapes.ofIntruder());
        intrusions.add(work);
    }

    /** Any thread. */
    void forEachQueued(Consumer<Work> action) {
        cast.all().stream().filter(actor -> actor.queued).map(Actor::work).forEach(action);
    }

    /** Any thread, when the M is stuck in a step: the verdict, taken from outside. Interrupts the goroutine. */
    Verdict giveUp(Fault stall) {
        fail(stall);
        Verdict last = Objects.requireNonNullElseGet(verdict, () -> judge(Objects.requireNonNull(fault.get())));
        if (Controls.lastRun(m) instanceof Strand strand) {
            strand.thread().interrupt();
        }
        return last;
    }

    int choose(int bound) {
        return strategy.choose(bound);
    }

    void watch(String label, Failure failure) {
        watched.put(failure, label);
    }

    void awaitIdle() {
        if (idle == null) {
            idle = new Event();
        }
        idle.await(WaitReason.IDLE);
    }

    /** On the running goroutine, before an operation: whether another contender goes first. */
    boolean shouldYield(@Nullable Work work) {
        Actor self = running;
        if (self == null) {
            return false;
        }
        cast.bind(self, work);
        if (verdict != null) {
            dismiss(self);
        }
        retrying = false;
        count();
        monitorWaiters.moved();
        gather();
        strategy.stepped(self);
        self.call = traced ? new Throwable() : null;
        self.preempted = strategy.isOutranked(self) || taken > limit || (verdict == null && fault.get() != null);
        if (!self.preempted) {
            steps.called(self);
        }
        return self.preempted;
    }

    /** Between goroutines: what runs next, or null once the run is over. */
    @Nullable Work next() {
        Actor last = running;
        if (last != null) {
            cast.bind(last, Controls.lastRun(m));
            if (last.strand != null && stopped(last, last.strand)) {
                return last.strand;
            }
            running = null;
        }
        while (true) {
            gather();
            Fault found = fault.get();
            if (verdict == null && found != null) {
                windDown(found);
                continue;
            }
            if (taken > limit) {
                return null;
            }
            Contender chosen = strategy.take();
            if (chosen instanceof Actor actor) {
                if (!monitorWaiters.isAtMonitor(actor) || !cast.isShutOut(actor)) {
                    return start(actor);
                }
                actor.queued = false;
                monitorWaiters.remove(actor);
                monitorWaiters.add(actor);
            } else if (chosen instanceof Contender.DueTimer timer) {
                count();
                steps.fired();
                timer.firing.run();
            } else if (!unstick()) {
                return null;
            }
        }
    }

    private Work start(Actor actor) {
        actor.queued = false;
        retrying = monitorWaiters.isAtMonitor(actor);
        monitorWaiters.remove(actor);
        running = actor;
        if (retrying && actor.strand != null) {
            Controls.retryMonitor(actor.strand);
        } else if (actor.preempted) {
            actor.preempted = false;
            steps.called(actor);
        } else {
            count();
            if (actor.strand == null) {
                steps.started(actor);
            } else {
                steps.resumed(actor);
            }
        }
        return actor.work();
    }

    /** Notes why the goroutine left the M. Returns true if it must run again at once, as if it had not. */
    private boolean stopped(Actor actor, Strand strand) {
        actor.monitors = null;
        if (Controls.isAtMonitor(strand)) {
            return blocked(actor, strand);
        }
        monitorWaiters.moved();
        if (!strand.thread().isAlive()) {
            cast.remove(actor);
            mainEnded |= actor.goroutine.id() == main.id();
            steps.ended(actor);
        } else if (!Controls.hasYielded(strand)) {
            waiting(actor, strand);
        } else if (!actor.preempted) {
            strategy.yielded(actor);
        }
        return false;
    }

    private void waiting(Actor actor, Strand strand) {
        actor.preempted = false; // It was pinned when told to yield.
        steps.waited(actor, strand.reason());
        strategy.stepped(actor);
        Fault escape = Escapes.ofWait(actor, strand);
        if (escape != null) {
            fail(escape);
        }
        if (strand.reason() == WaitReason.NONE && LockSupport.getBlocker(strand.thread()) == null) {
            monitorWaiters.add(actor);
        }
    }

    /** A monitor that is held outside, as that of {@code System.out} can be, must not change the schedule. */
    private boolean blocked(Actor actor, Strand strand) {
        if (fault.get() == null && !cast.anotherHoldsMonitor(actor)) {
            LockSupport.parkNanos(FOREIGN_MONITOR_NAP);
            Controls.retryMonitor(strand);
            return true;
        }
        if (!retrying) {
            monitorWaiters.moved();
            steps.waited(actor, WaitReason.NONE);
        }
        monitorWaiters.add(actor);
        return false;
    }

    /** Makes contenders of all that has become runnable or due. */
    private void gather() {
        for (Work work = controls.takeRunnable(m); work != null; work = controls.takeRunnable(m)) {
            if (work instanceof Guest guest) {
                fail(Escapes.newThread(null));
                Controls.dismiss(guest);
            } else {
                woken(work);
            }
        }
        for (Runnable firing = controls.takeDue(now); firing != null; firing = controls.takeDue(now)) {
            var timer = new Contender.DueTimer(firing);
            strategy.admit(timer);
            strategy.offer(timer);
        }
        monitorWaiters.forEachDueToTry(this::offer);
    }

    /** An entry in a run queue can be stale. One for a thread in a timed wait of the JDK's always is. */
    private void woken(Work work) {
        Actor actor = cast.of(work);
        if (actor != null && !monitorWaiters.isAtMonitor(actor) && !actor.isInTimedWait()) {
            offer(actor);
        }
    }

    private void offer(Actor actor) {
        if (!actor.queued && actor != running) {
            actor.queued = true;
            strategy.offer(actor);
        }
    }

    /** When nothing can run: finds a way on or a fault, or returns false if the run is over. */
    private boolean unstick() {
        if (monitorWaiters.tryOnceMore()) {
            return true;
        }
        if (idle != null) {
            idle.fire();
            idle = null;
            return true;
        }
        long due = controls.engine().timers.earliest();
        boolean clockRuns = verdict == null ? !mainEnded : !cast.all().isEmpty();
        if (clockRuns && due != Clock.NEVER) {
            now = due;
            steps.advanced(due - START);
            return true;
        }
        Verdict given = verdict;
        if (given != null) {
            boolean expected = !given.fault().repeatable() && !cast.all().isEmpty();
            return (expected || !intrusions.isEmpty()) && awaitIntrusion();
        }
        Fault found = mainEnded ? leftOver() : stuck();
        if (found != null) {
            fail(found);
        }
        return fault.get() != null;
    }

    private @Nullable Fault leftOver() {
        if (!cast.all().isEmpty()) {
            return Fault.leak(cast.all().size());
        }
        for (var entry : watched.entrySet()) {
            if (!entry.getKey().wasRead()) {
                return Fault.unread(entry.getValue(), entry.getKey().peek());
            }
        }
        return null;
    }

    private Fault stuck() {
        for (Actor actor : cast.all()) {
            if (actor.isInTimedWait()) {
                return Escapes.realTime(actor);
            }
        }
        awaitIntrusion();
        return Fault.deadlock();
    }

    /** Gives foreign threads a moment, and says whether one made something runnable. */
    private boolean awaitIntrusion() {
        try {
            Work work = intrusions.poll(GRACE_MILLIS, TimeUnit.MILLISECONDS);
            if (work != null) {
                woken(work);
            }
            return work != null;
        } catch (InterruptedException e) {
            return false; // An interrupt of the M means nothing, and the moment is only a courtesy.
        }
    }

    private void windDown(Fault found) {
        verdict = judge(found);
        limit = taken + WIND_DOWN_STEPS + WIND_DOWN_STEPS_EACH * cast.all().size();
        cast.all().forEach(Schedule::dismiss);
    }

    private Verdict judge(Fault found) {
        return new Verdict(seed, found, steps.summary(), scheduler.goroutines());
    }

    private static void dismiss(Actor actor) {
        if (!actor.dismissed && actor.strand != null) {
            actor.dismissed = true;
            actor.strand.thread().interrupt();
        }
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Only the M writes it.
    private void count() {
        if (++taken > limit) {
            fail(Fault.endless(limit));
        }
    }
}
