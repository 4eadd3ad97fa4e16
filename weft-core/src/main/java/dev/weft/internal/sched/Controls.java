package dev.weft.internal.sched;

import dev.weft.internal.jdk.Jdk;
import dev.weft.internal.jdk.Monitors;

import org.jspecify.annotations.Nullable;

import java.util.Collection;

/**
 * What a {@link Director} can do to its scheduler.
 *
 * <p>Invariant: no answer depends on what the scheduler ran before the last {@link #restart}, so one scheduler can
 * serve many runs. Methods that take an M are called on it.
 */
public final class Controls {
    private final Engine engine;

    /** Opens a scheduler whose M has yet to start. */
    public Controls(Director director) {
        engine = Engine.open(new Settings(1, 1, Clock.NEVER, false, director));
    }

    /** The scheduler. */
    public Engine engine() {
        return engine;
    }

    /** Starts the M, which then calls {@link Director#next}. */
    public void start() {
        engine.pool.signalShared();
    }

    /** With no goroutine left: queues {@code first} as goroutine 1. */
    public void restart(M m, G first) {
        engine.ids.set(0);
        m.forgetIds();
        m.spawn(first);
    }

    /** The work that the M ran last. */
    public static @Nullable Work lastRun(M m) {
        return m.current;
    }

    /** Takes one entry out of the queues. It avoids {@link LocalQueues#poll}, whose order depends on the past. */
    public @Nullable Work takeRunnable(M m) {
        LocalQueues queues = m.queues;
        Work work = queues.takeNext();
        work = work != null ? work : queues.urgent.pollOldest();
        work = work != null ? work : queues.fresh.pollOldest();
        work = work != null ? work : queues.ready.pollOldest();
        work = work != null ? work : engine.urgent.poll();
        work = work != null ? work : engine.backlog.poll();
        return work != null ? work : engine.global.poll();
    }

    /** Takes out a timer that is due at {@code now}, and returns what fires it. */
    public @Nullable Runnable takeDue(long now) {
        TimerHeap heap = engine.pool.procs()[0].timers;
        if (heap.earliest() > now) {
            return null;
        }
        @Nullable Timer[] due = new Timer[1];
        Timer timer = heap.takeDue(now, due) > 0 ? due[0] : null;
        return timer == null ? null : timer::fire;
    }

    /** Forgets all pending timers. */
    public void dropTimers() {
        while (takeDue(Clock.NEVER) != null) {}
    }

    /** Whether the strand left its M in a yield. */
    public static boolean hasYielded(Strand strand) {
        return Jdk.hasYielded(strand.thread);
    }

    /** Whether the strand has yet to enter a monitor that it found taken, or to enter it again after a wait. */
    public static boolean isAtMonitor(Strand strand) {
        return Monitors.isEntering(strand.thread);
    }

    /** Makes such a strand runnable, so that it tries the monitor when it is run. */
    public static void retryMonitor(Strand strand) {
        Monitors.unblock(strand.thread);
    }

    /** Collects the monitors that the strand has entered, and returns the one that it waits for, if that is known. */
    public static @Nullable Object inspectMonitors(Strand strand, Collection<Object> entered) {
        return Monitors.inspect(strand.thread, entered);
    }

    /** Leaves this turn of a thread that is no goroutine to the JDK's scheduler. */
    public static void dismiss(Guest guest) {
        Jdk.stockScheduler().execute(guest.continuation);
    }

    /**
     * Ends the scheduler's threads. Goroutines that are left are not woken, and become garbage. One that a foreign
     * thread wakes must still run, on the JDK's scheduler: a monitor or a lock wakes one waiter, and leaves the rest to
     * it.
     */
    public void close() {
        dropTimers();
        engine.registry.forEach(Registry::remove);
        engine.writeOff((int) engine.goroutines());
        new Shutdown(engine).run();
        Observer.closed(engine);
    }
}
