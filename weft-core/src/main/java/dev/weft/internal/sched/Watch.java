package dev.weft.internal.sched;

import org.jspecify.annotations.Nullable;

/**
 * The monitor's view of one P, and its rules for ending a goroutine's turn there.
 *
 * <table>
 * <caption>What happens to a goroutine while other work waits and no P is idle</caption>
 * <tr><th>The goroutine<th>Due timer or socket<th>Global queue<th>Its own P's queue
 * <tr><td>has checkpoints<td>cut short at once<td>cut short after 1 ms<td>yields after its slice
 * <tr><td>has none<td>retaken after 2 ms<td colspan=2>retaken after 15 ms
 * <tr><td>blocks, announced<td>retaken at once<td colspan=2>retaken at the second look
 * <tr><td>blocks unannounced<td>retaken at the second look<td colspan=2>the same if an M is spare, else in 10 ms
 * </table>
 *
 * <p>Every retake can add an OS thread, so patience with computing goroutines grows with the number that already run
 * without a P, and a new thread for a blocked one waits out stalls as short as the loading of a class.
 *
 * <p>Invariant: only the monitor touches the fields. It reads the M's without synchronisation, and may act on a
 * goroutine that has just gone; the next one then yields early or loses its P, and neither does harm.
 */
final class Watch {
    private static final long URGENT_RUN = 100_000;
    private static final long URGENT_PATIENCE = 2_000_000;
    private static final long PATIENCE = 15_000_000;
    private static final long MAX_PATIENCE = 200_000_000;
    private static final long UNWANTED_PATIENCE = 100_000_000;

    private static final int BRISK = 32;
    private static final int LONG_BACKLOG = 4096;

    enum Demand {
        NONE,
        QUEUED,
        GLOBAL,
        URGENT
    }

    private @Nullable M seen;
    private int seenDispatches;
    private int seenCalls;
    private long seenCpu;
    private long ran;
    private long askedAt;
    private long turn;
    private boolean hurry;

    /** Looks at every P, {@code step} after the last look, and returns how long until the next. */
    static long all(Engine engine, long now, long step) {
        boolean served = engine.pool.idleCount() > 0 && !engine.pool.isThreadWanted();
        // Two Ms are asked for each, since one may be in a loop that has no checkpoint.
        int urgent = served ? 0 : 2 * engine.urgent.size();
        // A goroutine that starts others faster than they run is cut short too, which bounds their memory.
        int global = served ? 0 : engine.global.size() + engine.backlog.size() / LONG_BACKLOG;
        boolean hurry = false;
        for (P p : engine.pool.procs()) {
            Watch watch = p.watch;
            M m = p.m;
            engine.monitor.sawBriskM |= m != null && watch.isBrisk(m);
            watch.observe(m, step);
            if (m == null) {
                continue;
            }
            Demand demand;
            if (served) {
                demand = Demand.NONE;
            } else if (urgent > 0 || !m.queues.urgent.isEmpty()) {
                demand = Demand.URGENT;
                m.requests.post(Requests.LOOK);
            } else if (global > 0) {
                demand = Demand.GLOBAL;
            } else {
                demand = m.queues.isEmpty() && !engine.hasSharedWork() ? Demand.NONE : Demand.QUEUED;
            }
            if (watch.judge(p, m, demand, now)) { // Disturb no more Ms than there is work for.
                global -= urgent > 0 ? 0 : 1;
                urgent--;
            }
            hurry |= watch.hurry;
        }
        return hurry ? Monitor.FAST_TICK : Monitor.TICK;
    }

    /** Whether the M has started or resumed many goroutines since the last look. */
    boolean isBrisk(M m) {
        return m == seen && m.dispatches - seenDispatches > BRISK;
    }

    private void observe(@Nullable M m, long step) {
        hurry = false;
        if (m != null && m == seen && m.dispatches == seenDispatches && m.current != null) {
            ran += step;
        } else {
            if (seen != null) {
                seen.requests.quieten();
            }
            seen = m;
            seenDispatches = m == null ? 0 : m.dispatches;
            seenCalls = Integer.MIN_VALUE;
            seenCpu = -1;
            ran = 0;
            askedAt = -1;
        }
        turn = m == null ? 0 : turn + step;
        if (m != null && turn >= Turns.SLICE) {
            turn = 0;
            m.requests.post(Requests.TURN);
        }
    }

    /** Returns whether the P is about to be free. */
    private boolean judge(P p, M m, Demand demand, long now) {
        Work current = m.current;
        if (current == null) {
            return true;
        }
        boolean retakes = m.engine.settings.retakes();
        if (current instanceof Strand strand && strand.blockingDepth > 0 && retakes) {
            boolean sameCall = strand.blockingCalls == seenCalls;
            seenCalls = strand.blockingCalls;
            if (demand == Demand.URGENT || (sameCall && (demand != Demand.NONE || ran >= Turns.SLICE))) {
                return retake(p, m, false);
            }
            hurry = demand != Demand.NONE && ran == 0;
        }
        if (demand == Demand.NONE) {
            m.requests.quieten();
            askedAt = -1;
            // Nobody wants the P, but an M that holds it asleep would keep the monitor ticking.
            return retakes && ran >= UNWANTED_PATIENCE && isBlocked(m, false) && retake(p, m, false);
        }
        if (retakes && ran > 0 && isBlocked(m, demand == Demand.URGENT)) {
            Engine engine = m.engine;
            long patience = Turns.SLICE / (1 + engine.monitor.detached.count() / engine.procs());
            if (demand == Demand.URGENT || engine.pool.hasSleeper() || ran >= patience) {
                return retake(p, m, false);
            }
        }
        if (askedAt >= 0 && retakes && isOutOfPatience(m.engine, demand)) {
            return retake(p, m, true);
        }
        return ask(m, demand, now);
    }

    private boolean ask(M m, Demand demand, long now) {
        Turns turns = m.turns;
        boolean computing = turns.computingDispatch == seenDispatches;
        int request;
        if ((computing ? now - turns.sliceStart : ran) >= Turns.SLICE) {
            request = Requests.YIELD;
            turn = 0;
        } else if (demand == Demand.QUEUED) {
            return false;
        } else if (computing ? now >= turns.safeUntil : ran >= (demand == Demand.URGENT ? URGENT_RUN : Monitor.TICK)) {
            request = Requests.CUT;
        } else {
            hurry |= demand == Demand.URGENT && !computing && m.engine.urgent.size() > 0 && m.queues.urgent.isEmpty();
            return false;
        }
        askedAt = askedAt < 0 ? ran : askedAt;
        m.requests.postLoudly(request);
        return true;
    }

    private boolean isOutOfPatience(Engine engine, Demand demand) {
        long crowd = 1L + engine.monitor.detached.computing() / engine.procs();
        return demand == Demand.URGENT
                ? ran - askedAt >= Math.min(MAX_PATIENCE, URGENT_PATIENCE * crowd * crowd)
                : ran >= Math.min(MAX_PATIENCE, PATIENCE * crowd) && ran - askedAt >= 2 * Monitor.TICK;
    }

    /** A pinned wait, or a native call that uses no CPU; or in a hurry any native call. */
    private boolean isBlocked(M m, boolean inHurry) {
        if (m.getState() != Thread.State.RUNNABLE) {
            return true;
        }
        if (m.inSocketCall || !ThreadProbe.isLoaded(ran >= 2 * Monitor.TICK)) {
            return false;
        }
        long before = seenCpu;
        seenCpu = ThreadProbe.cpuTime(m);
        return (inHurry || seenCpu == before) && ThreadProbe.isInNative(m);
    }

    private boolean retake(P p, M m, boolean computing) {
        Engine engine = m.engine;
        m.bed.retakenComputing = computing;
        m.requests.quieten();
        if (engine.retake(m, engine.monitor.scratch)) {
            engine.threads.retakes.incrementAndGet();
            Tracer.retook(m, p);
        }
        hurry = true; // The next goroutine is likely to do the same.
        return true;
    }
}
