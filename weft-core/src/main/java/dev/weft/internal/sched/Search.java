package dev.weft.internal.sched;

import org.jspecify.annotations.Nullable;

/**
 * What an M does when its own queues are empty: timers, the global queue, the network, stealing, computing goroutines,
 * a brief spin, and sleep.
 *
 * <p>A thief takes only work that has waited for a few microseconds. Goroutines that hand each other work in quick
 * succession then stay on one warm core, while work behind a busy goroutine still moves. An M that finds only such
 * restless queues naps and looks again, and while it does, pushes wake nobody. It also naps after a run of steals that
 * were over too soon to pay, and tries one more after each nap.
 *
 * <p>Invariant: only the M's own stack runs this, apart from {@link #refill}. {@link IdlePool} has the sleep protocol.
 */
final class Search {
    private static final long GRACE = 4_000;
    private static final long SPIN = 25_000;

    /** Enough where the next work is likely to come from a socket or a timer, which a sleeper hears of as soon. */
    private static final long SHORT_SPIN = 3_000;

    private static final long MIN_NAP = 25_000;
    private static final long MAX_NAP = 400_000;
    private static final int LONG_BACKLOG = 64;

    /** Stolen work that keeps the thief busy for less than this costs more in cache misses than it saves. */
    private static final long WORTHWHILE = 15_000;

    private static final int POOR_STEALS_ALLOWED = 3;

    private final M m;
    private final Engine engine;
    private final IdlePool pool;
    private final LocalQueues queues;

    private long nap;
    private long stealPaysAt;
    private int poorSteals;
    private boolean abstaining;
    private boolean wokeForTimer;
    private boolean sawRestlessQueue;

    Search(M m) {
        this.m = m;
        engine = m.engine;
        pool = engine.pool;
        queues = m.queues;
    }

    /** Waits for work and a P to run it on. Returns null when the M should end. */
    @Nullable Work find() {
        long spin = engine.network.isUnattended() || wokeForTimer ? SHORT_SPIN : SPIN;
        wokeForTimer = false;
        judgeLastSteal();
        while (true) {
            long stepBack = m.crowding.takeNap();
            sawRestlessQueue = false;
            if (stepBack == 0 && (m.p != null || pool.rejoin(m))) {
                Work work = look(SpinLock.MULTICORE && engine.director == null && !abstaining ? spin : 0);
                if (work != null) {
                    nap = 0;
                    pool.foundWork(m);
                    return work;
                }
            }
            queues.spill();
            if (abstaining) {
                nap = Math.min(MAX_NAP, MIN_NAP << (poorSteals - POOR_STEALS_ALLOWED));
                abstaining = false;
            } else if (sawRestlessQueue) {
                nap = Math.clamp(2 * nap, MIN_NAP, MAX_NAP);
            } else {
                nap = 0;
                poorSteals = 0;
            }
            if (!m.bed.sleep(m, Math.max(nap, stepBack), stepBack > 0)) {
                return null;
            }
            spin = 0;
            wokeForTimer = m.bed.keeping && engine.timers.earliest() <= Clock.nanoTime() + SPIN;
        }
    }

    private void judgeLastSteal() {
        if (stealPaysAt != 0) {
            poorSteals =
                    Clock.nanoTime() < stealPaysAt ? Math.min(poorSteals + 1, 4 * POOR_STEALS_ALLOWED) : poorSteals / 2;
            stealPaysAt = 0;
            abstaining = poorSteals > POOR_STEALS_ALLOWED;
        }
    }

    /** Takes in what can be had without waiting or polling, and says whether there was any. */
    boolean refill() {
        if (m.crowding.isSteppingBack()) {
            return false;
        }
        boolean found = m.turns.gatherUrgent();
        found |= queues.refill(queues.ready, engine.global, engine.procs());
        found = found || queues.refill(queues.fresh, engine.backlog, engine.procs());
        if (found) {
            m.pushed();
        }
        return found;
    }

    private @Nullable Work look(long spin) {
        long deadline = 0;
        while (m.p != null && !m.crowding.isSteppingBack()) {
            if (!queues.isEmpty() || refill() || engine.network.poll() || engine.director != null) {
                Work work = m.turns.next();
                if (work != null || engine.director != null) {
                    return work;
                }
                continue;
            }
            long now = Clock.nanoTime();
            boolean spinning = pool.startSpinning(m);
            if (engine.timers.fireDue(now, m.turns.dueTimers) || (spinning && !abstaining && steal())) {
                continue;
            }
            Work computing = m.turns.takeComputing(0);
            deadline = deadline == 0 ? now + spin : deadline;
            if (computing != null || !spinning || now >= deadline) {
                return computing;
            }

            pause(now + 1_000);
        }
        return null;
    }

    /** Tries every P once, from a random one. Also returns true if shared work turns up meanwhile. */
    private boolean steal() {
        P[] procs = pool.procs();
        for (int i = 0, start = m.nextInt(procs.length); i < procs.length; i++) {
            M victim = procs[(start + i) % procs.length].m;
            if (victim != null && victim != m && stealFrom(victim)) {
                stealPaysAt = Clock.nanoTime() + WORTHWHILE;
                m.counters.steals++;
                Tracer.stole(m, victim);
                m.pushed();
                return true;
            }
            if (hasSharedWork()) {
                return true;
            }
        }
        return false;
    }

    private boolean stealFrom(M victim) {
        LocalQueues theirs = victim.queues;
        if (theirs.isEmpty()) {
            return false;
        }
        int dispatches = victim.dispatches;
        int served = victim.turns.served;
        int backlog = theirs.backlog();
        if (backlog < LONG_BACKLOG) {
            pause(Clock.nanoTime() + GRACE);
            if (hasSharedWork()) {
                return false;
            }
        }
        if ((backlog >= LONG_BACKLOG || victim.turns.served - served < backlog) && queues.stealFrom(theirs)) {
            return true;
        }
        Work next = victim.dispatches == dispatches ? theirs.takeNext() : null;
        if (next == null) {
            sawRestlessQueue = true;
            return false;
        }
        queues.addLast(next);
        return true;
    }

    private void pause(long until) {
        while (!hasSharedWork() && Clock.nanoTime() < until) {
            SpinLock.backOff(0);
        }
    }

    private boolean hasSharedWork() {
        return !engine.global.isEmpty() || !engine.urgent.isEmpty() || !engine.backlog.isEmpty();
    }
}
