package dev.weft.internal.sched;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.stream.Stream;

/**
 * All the timer heaps of a scheduler: one for each P, and those left by schedulers that closed with timers pending.
 *
 * <p>Invariant: somebody is awake by every deadline. While any P runs, the monitor ticks. Otherwise a sleeping M or the
 * monitor has planned to wake by the earliest deadline, and a thread without a P that adds an earlier one nudges the
 * monitor. The array is replaced, never changed, under the lock.
 */
public final class Timers extends SpinLock {
    private final Engine engine;
    private volatile TimerHeap[] heaps = {};
    private volatile boolean closed;

    Timers(Engine engine) {
        this.engine = engine;
    }

    /** Schedules a timer that is not pending, on the caller's P if it has one. */
    public void schedule(Timer timer, long deadline) {
        if (deadline == Clock.NEVER) {
            return;
        }
        M m = engine.currentM();
        P own = m == null ? null : m.p;
        P p = own != null ? own : engine.pool.anyProc();
        if (!p.timers.add(timer, deadline)) {
            Engine.heir().timers.schedule(timer, deadline);
        } else if (m == null || m.p == null) {
            engine.monitor.wakeBy(deadline);
        }
    }

    /** The least deadline, or never. */
    public long earliest() {
        long earliest = Clock.NEVER;
        for (TimerHeap heap : heaps) {
            earliest = Math.min(earliest, heap.earliest());
        }
        return earliest;
    }

    /** Fires a batch of due timers from each heap, and says whether there were any. */
    public boolean fireDue(long now, @Nullable Timer[] scratch) {
        int fired = 0;
        for (TimerHeap heap : heaps) {
            fired += heap.fireDue(now, scratch);
        }
        return fired > 0;
    }

    /** For the monitor: as {@link #fireDue}, but an M that switches briskly is told to fire its own. */
    void fireOverdue(long now, @Nullable Timer[] scratch) {
        for (TimerHeap heap : heaps) {
            P p = heap.owner;
            M m = heap.earliest() <= now ? p.m : null;
            if (m != null && p.watch.isBrisk(m)) {
                m.requests.post(Requests.LOOK);
            } else {
                heap.fireDue(now, scratch);
            }
        }
    }

    /** How many timers are pending, approximately. */
    public int size() {
        return Arrays.stream(heaps).mapToInt(TimerHeap::size).sum();
    }

    void include(TimerHeap heap) {
        acquire();
        try {
            heaps =
                    Stream.concat(Arrays.stream(heaps).filter(kept -> !kept.isSpent()), Stream.of(heap))
                            .toArray(TimerHeap[]::new);
        } finally {
            release();
        }
        if (closed) { // Either this sees the flag, or close sees the heap.
            heap.close();
        }
    }

    void trim() {
        for (TimerHeap heap : heaps) {
            heap.trim();
        }
    }

    /** Leaves pending timers to the default scheduler: their alarms and contexts may be in use elsewhere. */
    void close() {
        closed = true;
        for (TimerHeap heap : heaps) {
            heap.close();
            if (!heap.isSpent()) {
                Engine heir = Engine.shared();
                heir.timers.include(heap);
                heir.monitor.wakeBy(heap.earliest());
            }
        }
    }
}
