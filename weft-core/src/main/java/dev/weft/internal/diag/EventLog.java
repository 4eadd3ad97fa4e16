package dev.weft.internal.diag;

import dev.weft.internal.sched.Engine;
import dev.weft.internal.sched.SpinLock;

import java.util.ArrayList;
import java.util.List;

/**
 * Events on their way from the scheduler to the flight recorder, whose string pool has locks that an M must not take.
 *
 * <p>Invariants. The lock, a leaf, guards every field, and is contended only while the drainer swaps the list. Adding
 * never throws or waits: what does not fit is counted as dropped.
 */
class EventLog extends SpinLock {
    private static final int CAPACITY = 1 << 17;

    enum Kind {
        START,
        RUN,
        WAKE,
        STEAL,
        HANDOFF,
        SYSCALL
    }

    /** {@code number} and {@code text} are the fields that are particular to the kind. */
    record Entry(Kind kind, Engine engine, long time, int proc, long goroutine, long number, String text) {}

    record Batch(List<Entry> entries, long dropped) {}

    private List<Entry> entries = new ArrayList<>();
    private long dropped;

    final void add(Kind kind, Engine engine, long time, int proc, long goroutine, long number, String text) {
        acquire();
        try {
            addLocked(kind, engine, time, proc, goroutine, number, text);
        } finally {
            release();
        }
    }

    final void addLocked(Kind kind, Engine engine, long time, int proc, long goroutine, long number, String text) {
        try {
            if (entries.size() < CAPACITY) {
                entries.add(new Entry(kind, engine, time, proc, goroutine, number, text));
                return;
            }
        } catch (VirtualMachineError e) {
            // Counted below.
        }
        dropped++;
    }

    final Batch take() {
        var empty = new ArrayList<Entry>();
        acquire();
        List<Entry> taken = entries;
        long lost = dropped;
        entries = empty;
        dropped = 0;
        release();
        return new Batch(taken, lost);
    }
}
