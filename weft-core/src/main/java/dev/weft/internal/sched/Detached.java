package dev.weft.internal.sched;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * The Ms that run a goroutine without a P. The monitor reminds them now and then to ask for one, so that once a burst
 * is over no more goroutines run at once than there are Ps.
 *
 * <p>A reminder sends all woven code down its slow path, so it lasts one fast tick, and grows rare while nobody
 * answers. Invariant: any thread may add; everything else is the monitor's.
 */
final class Detached {
    private static final long LONGEST_PERIOD = 16 * Turns.SLICE;

    private final Queue<M> arrivals = new ConcurrentLinkedQueue<>();

    /** Each M with its CPU time at the last reminder. */
    private final Map<M, Long> members = new LinkedHashMap<>();

    private int computing;
    private boolean reminding;
    private long period = Turns.SLICE;
    private long due = Clock.NEVER;

    void add(M m) {
        arrivals.add(m);
    }

    int count() {
        return members.size();
    }

    /** How many of them use CPU. */
    int computing() {
        return computing;
    }

    /** Returns when to call again. */
    long remind(long now) {
        for (M m = arrivals.poll(); m != null; m = arrivals.poll()) {
            if (members.put(m, -1L) == null && m.bed.retakenComputing) {
                computing++;
            }
            period = Turns.SLICE;
            due = Math.min(due, now + period);
        }
        if (now >= due) {
            reminding = !reminding;
            review();
            period = reminding ? period : Math.min(LONGEST_PERIOD, 2 * period);
            due = members.isEmpty() ? Clock.NEVER : now + (reminding ? Monitor.FAST_TICK : period);
        }
        return due;
    }

    private void review() {
        computing = 0;
        for (Iterator<Map.Entry<M, Long>> each = members.entrySet().iterator(); each.hasNext(); ) {
            Map.Entry<M, Long> member = each.next();
            M m = member.getKey();
            boolean back = m.p != null || m.current == null || !m.isAlive();
            if (back) {
                each.remove();
            } else if (reminding && m.bed.retakenComputing && ThreadProbe.isLoaded(true)) {
                long cpu = ThreadProbe.cpuTime(m);
                m.bed.retakenComputing = member.setValue(cpu) != cpu;
            }
            if (!back && reminding && !(m.current instanceof Strand strand && strand.blockingDepth > 0)) {
                m.requests.postLoudly(Requests.DETACHED);
            } else if (m.p == null) {
                m.requests.quieten();
            }
            computing += !back && m.bed.retakenComputing ? 1 : 0;
        }
        reminding &= !members.isEmpty();
    }
}
