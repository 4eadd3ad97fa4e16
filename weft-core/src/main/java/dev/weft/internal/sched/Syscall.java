package dev.weft.internal.sched;

import org.jspecify.annotations.Nullable;

/**
 * The syscall state. Since the monitor can take a P at any instant, announcing a call only tells it not to wait, and a
 * short call moves nothing. A goroutine whose last call was long gives up its P before the next.
 *
 * <p>Invariant: the state is the strand's, not the M's, so it follows a goroutine that parks inside the call.
 */
public final class Syscall {
    private static final long LONG_CALL = 100_000;
    private static final long UNTIMED = 0;

    private Syscall() {}

    /** Enters the state. Pass the result to {@link #exit}. */
    public static long enter(@Nullable Strand strand) {
        if (strand == null || strand.blockingDepth++ > 0) {
            return UNTIMED;
        }
        strand.blockingCalls++;
        M m = strand.engine.currentM();
        if (m == null) {
            return UNTIMED;
        }
        Tracer.syscall(m, true);
        if (!strand.blocksForLong) {
            return UNTIMED;
        }
        if (strand.engine.detach(m)) {
            m.counters.handoffs++;
            Tracer.moved(m);
        }
        return Clock.nanoTime();
    }

    /** Leaves the state: for the old P, else an idle one, else the global queue. */
    public static void exit(@Nullable Strand strand, long entered) {
        if (strand == null || --strand.blockingDepth > 0) {
            return;
        }
        M m = strand.engine.currentM();
        if (m != null) {
            strand.blocksForLong = entered == UNTIMED ? m.p == null : Clock.nanoTime() - entered > LONG_CALL;
            Tracer.syscall(m, false);
            M.checkpoint();
        }
    }
}
