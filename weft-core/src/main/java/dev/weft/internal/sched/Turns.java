package dev.weft.internal.sched;

import org.jspecify.annotations.Nullable;

/**
 * Whose turn it is on one M: the fairness rules, and what becomes of a goroutine that gives way.
 *
 * <p>A goroutine that had to be preempted is <em>computing</em>, and waits in a shared queue of its own. Other work
 * goes first, but after a whole slice of that a computing goroutine gets a turn.
 *
 * <p>Invariants. Only the M's OS thread calls these methods; the monitor reads the turn's times as hints. Nothing here
 * blocks, so it may run on the stack of a goroutine that has ended. Within a slice, every place that holds work is
 * served or moved nearer to one that is.
 */
final class Turns {
    static final long SLICE = 10_000_000;

    /** How many timers of one heap an M fires before it runs their goroutines. */
    private static final int TIMER_BATCH = 64;

    private static final int GLOBAL_PERIOD = 61;
    private static final int EXCUSED_CUTS = 3;
    private static final int PASSING_PERIOD = 4;
    private static final int OLDEST_PERIOD = 64;

    /** How long a computing goroutine that was owed its turn is safe from being cut short. */
    private static final long OWED_TURN = 1_000_000;

    private final M m;
    private final Engine engine;
    private final LocalQueues queues;

    /** Scratch for firing timers. */
    final @Nullable Timer[] dueTimers = new Timer[TIMER_BATCH];

    /** Counts what came from the rings, as opposed to the run-next slot. */
    int served;

    /** The M's {@code dispatches} during the turn that the times below describe. */
    int computingDispatch = -1;

    long sliceStart;
    long safeUntil;

    private int untilGlobal = GLOBAL_PERIOD;
    private int looks;
    private int freshBefore;
    private boolean dugDeeper;
    private int newcomers;
    private boolean ordinaryRan;
    private boolean computingRan;
    private boolean computingPassedOver;

    /** Why the mounted goroutine is yielding, if it was asked to; otherwise zero. */
    private int yieldCause;

    private int suspect;
    private int suspectDispatches;

    Turns(M m) {
        this.m = m;
        engine = m.engine;
        queues = m.queues;
    }

    /** The next work, or null if the M must search or has no P. */
    @Nullable Work next() {
        if (m.requests.any() || m.p == null) {
            return nextOnRequest();
        }
        return nextInOrder();
    }

    private @Nullable Work nextInOrder() {
        Work work = queues.takeNext();
        if (work != null) {
            return work;
        }
        if (++served % LocalQueues.WARM_BATCH == 0) {
            queues.warm(engine.monitor.coarseMillis);
        }
        work = queues.urgent.pollOldest();
        if (work != null) {
            return work;
        }
        if (--untilGlobal == 0) {
            work = lookAround();
            if (work != null) {
                return work;
            }
        }
        boolean hides = queues.pollHidesWork();
        work = queues.poll();
        if (hides) {
            m.pushed();
        }
        if (work != null) {
            ordinaryRan = true;
        }
        return work;
    }

    private @Nullable Work lookAround() {
        untilGlobal = GLOBAL_PERIOD;
        gatherUrgent();
        rescue();
        Work work = engine.global.poll();
        if (work == null && (queues.fresh.isEmpty() || isBuryingOlderOnes())) {
            work = engine.backlog.poll();
            work = work != null ? work : queues.fresh.pollOldest();
        }
        return work != null ? work : queues.urgent.pollOldest();
    }

    /**
     * Whether, for a run of looks, new goroutines have kept the M from getting any further into those it had. A tree
     * does get further, and is left alone because each old goroutine that starts early opens another branch.
     */
    private boolean isBuryingOlderOnes() {
        int size = queues.fresh.size();
        dugDeeper |= size < freshBefore;
        if (++looks % OLDEST_PERIOD != 0) {
            return false;
        }
        boolean burying = !dugDeeper;
        dugDeeper = false;
        freshBefore = size - 1; // One may be about to start early.
        return burying;
    }

    private @Nullable Work nextOnRequest() {
        if (m.crowding.isSteppingBack()) {
            return null;
        }
        int asked = m.requests.take();
        if (m.p == null) {
            return null;
        }
        if (engine.director != null) {
            return Thread.currentThread() == m ? engine.director.next(m) : null; // A strand for each goroutine.
        }
        if ((asked & Requests.LOOK) != 0) {
            queues.demoteNext();
            gatherUrgent();
        }
        Work work = (asked & Requests.TURN) != 0 ? endSlice() : null;
        m.pushed(); // Moving work between the M's own queues hides it for a moment from Ms going to sleep.
        return work != null ? work : nextInOrder();
    }

    /** Returns work that has waited a whole slice behind work of another kind. */
    private @Nullable Work endSlice() {
        queues.endSlice();
        queues.refill(queues.ready, engine.global, engine.procs());
        if (!queues.fresh.isEmpty()) {
            Work waiting = engine.backlog.poll();
            if (waiting != null) {
                queues.addLast(waiting);
            }
        } else {
            queues.refill(queues.fresh, engine.backlog, engine.procs());
        }
        Work work = computingRan ? null : takeComputing(OWED_TURN);
        if (work != null) {
            computingPassedOver = false;
            return work;
        }
        work = ordinaryRan ? null : queues.ready.pollOldest();
        computingRan = false;
        ordinaryRan = false;
        return work;
    }

    /** Tops up the urgent ring, only once it is empty so that other work gets its turn in between. */
    boolean gatherUrgent() {
        P p = m.p;
        if (p == null || engine.director != null || !queues.urgent.isEmpty()) {
            return false;
        }
        boolean found = queues.refill(queues.urgent, engine.urgent, engine.procs());
        if (p.timers.earliest() != Clock.NEVER) {
            int fired = p.timers.fireDue(Clock.nanoTime(), dueTimers);
            found |= fired > 0;
            if (fired == TIMER_BATCH) { // Starting more goroutines while these run late only makes the crowd larger.
                untilGlobal = Math.min(untilGlobal, TIMER_BATCH / 8);
            }
        }
        if (found) {
            m.pushed();
        }
        return found;
    }

    /** Even a busy M steals from one that has run a single goroutine since it last looked. */
    private void rescue() {
        P[] procs = engine.pool.procs();
        M victim = procs[suspect].m;
        if (victim != null && victim != m && victim.dispatches == suspectDispatches && !victim.queues.isEmpty()) {
            Work next = queues.stealFrom(victim.queues) ? null : victim.queues.takeNext();
            if (next != null) {
                queues.addLast(next);
            }
            m.counters.steals++;
            Tracer.stole(m, victim);
            m.pushed();
        }
        do {
            suspect = suspect + 1 < procs.length ? suspect + 1 : 0;
            victim = procs[suspect].m;
        } while (victim == m && procs.length > 1);
        suspectDispatches = victim == null ? -1 : victim.dispatches;
    }

    /** The longest-waiting computing goroutine, whose turn starts now. */
    @Nullable Work takeComputing(long safeFor) {
        Work work = engine.computing.poll();
        if (work != null) {
            long now = Clock.nanoTime();
            sliceStart = now - (work instanceof Strand strand ? strand.sliceUsed : 0);
            safeUntil = now + safeFor;
            computingDispatch = m.dispatches + 1;
            computingRan = true;
        }
        return work;
    }

    /** Called by the mounted goroutine at a checkpoint. It may come back on another M. */
    @SuppressWarnings("ThreadPriorityCheck") // On a virtual thread, yield is the way to leave the carrier.
    void giveWay() {
        int asked = m.requests.take(Requests.GIVE_WAY & ~Requests.DIRECTED) & Requests.GIVE_WAY;
        if (m.p != null || engine.pool.rejoin(m)) {
            asked &= ~Requests.DETACHED;
            Tracer.moved(m);
        }
        if (engine.director != null) {
            asked = engine.director.shouldYield(m.current) ? Requests.DIRECTED : 0;
        }
        if (asked == 0) {
            return;
        }
        yieldCause = asked;
        try {
            Thread.yield();
        } catch (StackOverflowError | OutOfMemoryError e) {
            // The stack could not be put away. The goroutine never asked for that, so it runs on as a pinned one does.
        }
        M now = M.current();
        if (now != null) {
            now.turns.yieldCause = 0; // Still set if the goroutine is pinned and the yield did nothing.
        }
    }

    /** Queues the work that has just left this M in a yield. */
    void yielded(Work work) {
        int cause = yieldCause;
        yieldCause = 0;
        if ((cause & (Requests.YIELD | Requests.CUT)) != 0) {
            preempted(work, (cause & Requests.YIELD) != 0);
            engine.pool.signalShared();
            return;
        }
        if (cause == 0 && !engine.computing.isEmpty()) {
            engine.computing.add(work);
        } else if (cause == 0 && !engine.backlog.isEmpty()) {
            engine.backlog.add(work);
        } else if (cause == 0 && !engine.global.isEmpty()) {
            engine.global.add(work);
        } else {
            queues.flatten();
            m.ready(work, Placement.LAST);
            return;
        }
        engine.pool.signalLocal(); // This M is about to serve the shared queues itself, so a nap need not end.
    }

    /**
     * Whether a newcomer may go before the computing goroutines that wait. Not every one may, or those would starve.
     */
    private boolean mayPass() {
        return engine.computing.size() <= 4 * engine.procs() && ++newcomers % PASSING_PERIOD != 0;
    }

    private void preempted(Work work, boolean sliceOver) {
        long used = computingDispatch == m.dispatches ? Clock.nanoTime() - sliceStart : 0;
        // One slow moment, perhaps the OS's doing, does not make a goroutine a computing one.
        boolean excused = !sliceOver && used == 0 && work instanceof Strand strand && strand.cuts < EXCUSED_CUTS;
        boolean keepsPlace = !sliceOver && used < SLICE && (used > 0 || (!excused && mayPass()));
        if (work instanceof Strand strand) {
            strand.sliceUsed = keepsPlace ? (int) used : 0;
            strand.preempted = true;
            strand.cuts = (byte) (excused ? strand.cuts + 1 : EXCUSED_CUTS);
        }
        if (!excused && !computingRan && !computingPassedOver) {
            computingRan = true;
            computingPassedOver = true;
        }
        m.counters.preemptions++;
        Tracer.preempted(m);
        if (excused) {
            m.ready(work, Placement.LAST);
        } else {
            engine.computing.add(work, keepsPlace);
        }
        if (!sliceOver && queues.refill(queues.urgent, engine.global, engine.procs())) {
            m.pushed();
        }
        m.requests.post(sliceOver ? Requests.TURN : Requests.LOOK);
    }
}
