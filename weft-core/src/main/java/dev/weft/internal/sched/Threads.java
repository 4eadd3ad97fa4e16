package dev.weft.internal.sched;

import org.jspecify.annotations.Nullable;

import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * The living Ms of a scheduler, and the totals of their counters.
 *
 * <p>Invariants. Only the monitor starts an M, so no goroutine waits for the OS to. The lock guards the list and the
 * counters of Ms that have ended, so each M is counted once. An M stops living before its OS threads are gone.
 */
public final class Threads extends SpinLock {
    private static final long RETRY_DELAY = 50_000_000;

    /** Threads beyond those that can run at once, and these few, are mostly blocked and need no {@link Spacer}. */
    private static final int SPARES_SPACED = 2;

    private final Engine engine;
    private final List<M> living = new ArrayList<>();
    private final Counters ofEnded = new Counters();
    private volatile int count;

    /** Goroutines that started or ended off this scheduler's Ms, and Ps retaken by the monitor. */
    final AtomicLong startedOutside = new AtomicLong();

    final AtomicLong endedOutside = new AtomicLong();
    final AtomicLong retakes = new AtomicLong();

    /** Starts an OS thread; tests put in one that fails. */
    volatile Consumer<Thread> starter = Thread::start;

    // Monitor only.
    private final List<M> unfinished = new ArrayList<>();
    private int everStarted;
    private long retryAt;
    private boolean failing;

    Threads(Engine engine) {
        this.engine = engine;
    }

    /** How many Ms there are. */
    public int count() {
        return count;
    }

    /** The Ms, as they were a moment ago. */
    public List<M> snapshot() {
        acquire();
        try {
            return new ArrayList<>(living);
        } finally {
            release();
        }
    }

    /** The sum of all counters. */
    public Counters totals() {
        var sum = new Counters();
        acquire();
        try {
            sum.addEnds(ofEnded);
            sum.ended += endedOutside.get();
            sum.handoffs += retakes.get();
            for (M m : living) {
                sum.addEnds(m.counters);
            }
            VarHandle.acquireFence(); // Each end that was counted has its start counted too.
            sum.started = ofEnded.started + startedOutside.get();
            for (M m : living) {
                sum.started += m.counters.started;
            }
        } finally {
            release();
        }
        return sum;
    }

    /** Monitor only: starts the M that the idle pool wants, if the limit and the OS allow. */
    void startWanted(long now) {
        if (count >= engine.settings.maxThreads() || now < retryAt) {
            return;
        }
        var m = new M(engine, engine.name.concat("-m").concat(Integer.toString(everStarted++)));
        if (unfinished.size() > 2 * count) {
            trim();
        }
        unfinished.add(m);
        acquire();
        try {
            living.add(m);
            count = living.size();
        } finally {
            release();
        }
        if (!engine.pool.enlist(m)) {
            remove(m);
            return;
        }
        try {
            starter.accept(m);
            failing = false;
        } catch (OutOfMemoryError e) {
            retryAt = now + RETRY_DELAY;
            engine.pool.exited(m);
            if (!failing) {
                failing = true;
                engine.survive(e);
            }
            return;
        }
        int parallel = Math.min(engine.procs(), SpinLock.CORES);
        if (parallel > 1 && count <= parallel + SPARES_SPACED) {
            Spacer.follow(m);
        }
    }

    /** Monitor only: forgets the Ms whose OS threads are gone. */
    void trim() {
        for (int i = unfinished.size() - 1; i >= 0; i--) {
            if (!unfinished.get(i).lastToEnd.isAlive()) {
                unfinished.set(i, unfinished.getLast());
                unfinished.removeLast();
            }
        }
    }

    /** Once the monitor has ended: whether all other OS threads have, but for one that {@code caller} has locked. */
    boolean haveEnded(@Nullable Strand caller) {
        return unfinished.stream().allMatch(m -> !m.lastToEnd.isAlive() || (caller != null && m.reserved == caller));
    }

    void remove(M m) {
        if (m.chunk != null) {
            m.chunk.sealed = true;
        }
        acquire();
        if (living.remove(m)) {
            ofEnded.addEnds(m.counters);
            ofEnded.started += m.counters.started;
            count = living.size();
        }
        release();
    }
}
