package dev.weft.internal.sched;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;

/**
 * What has been asked of one M, as bits. Anyone posts; the M takes.
 *
 * <p>Woven code cannot afford to find its M, so it tests one JVM-wide counter first. Invariant: the counter is at least
 * the number of Ms whose {@code FLAGGED} bit is set, since whoever sets the bit has raised it and whoever clears the
 * bit lowers it.
 */
public final class Requests {
    /** The goroutine's slice is over. */
    static final int YIELD = 1;

    /** Waiting work goes first; the goroutine keeps its place and the rest of its slice. */
    static final int CUT = 1 << 1;

    /** The M has no P. */
    static final int DETACHED = 1 << 2;

    /** The M should leave its work to another; see {@link Crowding}. */
    static final int STEP_BACK = 1 << 3;

    /** A {@link Director} makes all choices. Never taken. */
    static final int DIRECTED = 1 << 4;

    /** Between goroutines: urgent work is waiting. */
    static final int LOOK = 1 << 5;

    /** Between goroutines: a slice of time has passed on this P. */
    static final int TURN = 1 << 6;

    /** The requests that a running goroutine answers. */
    static final int GIVE_WAY = YIELD | CUT | DETACHED | STEP_BACK | DIRECTED;

    private static final int FLAGGED = 1 << 7;
    private static final AtomicIntegerFieldUpdater<Requests> BITS =
            AtomicIntegerFieldUpdater.newUpdater(Requests.class, "bits");
    private static final VarHandle RAISED = findRaised();

    /** Non-zero while some woven code may have to give way. Volatile, or the JIT would hoist it out of loops. */
    public static volatile int raised;

    private volatile int bits;

    static {
        raise(0); // Links the call while there is memory to do it with.
    }

    Requests() {}

    /** The slow path of woven code. */
    public static void answer() {
        M m = M.current();
        if (m != null && m.requests.has(GIVE_WAY & ~DIRECTED) && Thread.currentThread().isVirtual()) {
            M.checkpoint();
        }
    }

    boolean any() {
        return bits != 0;
    }

    boolean has(int mask) {
        return (bits & mask) != 0;
    }

    void post(int mask) {
        if ((bits & mask) != mask) {
            change(0, mask);
        }
    }

    /** Posts so that woven code notices too. */
    void postLoudly(int mask) {
        raise(1);
        if ((change(0, mask | FLAGGED) & FLAGGED) != 0) {
            raise(-1);
        }
    }

    /** Lets all other woven code run at full speed again, leaving the requests for the next checkpoint. */
    void quieten() {
        if (has(FLAGGED)) {
            take(0);
        }
    }

    /** Clears and returns all requests. */
    int take() {
        return take(~DIRECTED);
    }

    /** Clears the requests in {@code mask}, and returns all that there were. */
    int take(int mask) {
        int taken = change(mask | FLAGGED, 0);
        if ((taken & FLAGGED) != 0) {
            raise(-1);
        }
        return taken;
    }

    /** Returns the bits as they were. */
    private int change(int clear, int set) {
        int seen;
        do {
            seen = bits;
        } while (!BITS.compareAndSet(this, seen, (seen & ~clear) | set));
        return seen;
    }

    private static VarHandle findRaised() {
        try {
            return MethodHandles.lookup().findStaticVarHandle(Requests.class, "raised", int.class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("No field raised", e);
        }
    }

    private static void raise(int change) {
        int _ = (int) RAISED.getAndAdd(change);
    }
}
