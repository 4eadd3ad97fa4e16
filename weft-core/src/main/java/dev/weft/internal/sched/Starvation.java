package dev.weft.internal.sched;

import dev.weft.internal.jdk.Jdk;

import java.util.concurrent.locks.LockSupport;

/** What the monitor does while work waits for an M that cannot be started. Only the monitor calls this. */
final class Starvation {
    private static final long REPORT_AFTER = 1_000_000_000;
    private static final int MAX_STACKS = 20;

    private final Engine engine;
    private long starved;
    private long sinceLook;
    private long seenDispatches;
    private boolean reported;

    Starvation(Engine engine) {
        this.engine = engine;
    }

    void check(long step) {
        if (!engine.pool.isThreadWanted()) {
            starved = 0;
            reported = false;
            return;
        }
        starved += step;
        sinceLook += step;
        if (sinceLook < Turns.SLICE) {
            return;
        }
        sinceLook = 0;
        long dispatches = 0;
        for (M m : engine.threads.snapshot()) {
            dispatches += m.dispatches;
            if (m.current instanceof Strand strand && strand.reason() != WaitReason.NONE) {
                LockSupport.unpark(strand.thread); // Its wake-up may be in a queue that no M is left to serve.
            }
        }
        if (dispatches != seenDispatches) {
            seenDispatches = dispatches;
            starved = 0;
            return;
        }
        evictGuests(engine.urgent);
        evictGuests(engine.global);
        if (starved >= REPORT_AFTER && !reported) {
            reported = true;
            Jdk.runAside(() -> Failure.report(engine.name, new IllegalStateException(describe())));
        }
    }

    /** The JDK's socket pollers may be among them, and the rest of the JVM must not wait for this scheduler. */
    private void evictGuests(SharedQueue queue) {
        for (Work guest = queue.pollGuest(); guest != null; guest = queue.pollGuest()) {
            JdkPollers.INSTANCE.leave(engine);
            engine.forward(guest);
        }
    }

    private String describe() {
        var all = engine.threads.snapshot();
        var text =
                new StringBuilder(
                        "All "
                                + all.size()
                                + " threads of this Weft scheduler are stuck (maxThreads is "
                                + engine.settings.maxThreads()
                                + "), and "
                                + engine.globalQueued()
                                + " goroutines wait for one.");
        for (M m : all.subList(0, Math.min(MAX_STACKS, all.size()))) {
            if (m.current instanceof Strand strand) {
                G g = strand.g;
                text.append("\n\n")
                        .append(g == null ? "an ending goroutine" : g.label())
                        .append(" on ")
                        .append(m.getName());
                for (StackTraceElement frame : strand.thread.getStackTrace()) {
                    text.append("\n\tat ").append(frame);
                }
            }
        }
        return all.size() > MAX_STACKS ? text + "\n\n... and " + (all.size() - MAX_STACKS) + " more" : text.toString();
    }
}
