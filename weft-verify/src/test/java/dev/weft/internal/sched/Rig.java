package dev.weft.internal.sched;

import static dev.weft.verify.Checks.shared;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** A production engine whose threads are never started, so that a check can play the Ms, the monitor and the clock. */
public final class Rig {
    /** A goroutine that only has a number. */
    static final class Token extends G {
        final int number;

        Token(int number) {
            this.number = number;
        }

        @Override
        protected void run() {}
    }

    private static final class ManualClock implements Director {
        volatile long now = 1;
        Runnable beforeReading;

        @Override
        public long nanoTime() {
            Runnable action = beforeReading;
            if (action != null) {
                beforeReading = null;
                action.run();
            }
            return now;
        }

        @Override
        public Instant now() {
            return Instant.EPOCH.plusNanos(now);
        }

        @Override
        public int choose(int bound) {
            throw new UnsupportedOperationException();
        }

        @Override
        public boolean shouldYield(Work running) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Work next(M m) {
            throw new UnsupportedOperationException();
        }
    }

    final Engine engine;
    private final ManualClock clock;

    Rig(int procs) {
        this(procs, null);
    }

    private Rig(int procs, ManualClock clock) {
        this.clock = clock;
        engine = new Engine(new Settings(procs, 16, Clock.NEVER, true, clock));
        engine.setProcs(procs);
        shared(this);
        for (P p : engine.pool.procs()) { // Lincheck does not follow an array that the JDK has copied.
            shared(p);
        }
    }

    /** Becomes the JVM's default scheduler, with a clock that only {@link #advance} moves. */
    public static Rig withManualClock() {
        var rig = new Rig(1, new ManualClock());
        Engine.shared = rig.engine;
        return rig;
    }

    /** Moves the clock, and fires what is due as the monitor would. One caller at a time. */
    public void advance(long nanos) {
        long now = clock.now + nanos;
        clock.now = now;
        engine.timers.fireDue(now, new Timer[8]);
    }

    void beforeNextClockReading(Runnable action) {
        clock.beforeReading = action;
    }

    /** Begins a wait that no thread sits through: each further thread deepens the model checker's search. */
    public Parker queueWaiter(Selectable operation) {
        var parker = new ThreadParker();
        operation.enqueue(parker.arm());
        return parker;
    }

    /** How many goroutines have been started. */
    public int started() {
        return engine.globalQueued();
    }

    public int pendingTimers() {
        return engine.timers.size();
    }

    /** An M that holds a P and is in the middle of a goroutine. */
    M runningM() {
        M m = detachedM();
        engine.pool.rejoin(m);
        return m;
    }

    M detachedM() {
        var m = new M(engine, "m");
        m.scheduling = false;
        shared(new Object[] {m.queues, m.bed, m.requests});
        return shared(m);
    }

    /** Empties the queue, and returns the numbers of its tokens. */
    static List<Integer> drain(SharedQueue queue) {
        var numbers = new ArrayList<Integer>();
        for (Work work = queue.poll(); work != null; work = queue.poll()) {
            numbers.add(((Token) work).number);
        }
        return numbers;
    }
}
