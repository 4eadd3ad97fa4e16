package dev.weft.internal.sched;

import org.jspecify.annotations.Nullable;

/**
 * Where the scheduler tells of its events. Unless tracing is possible, the JIT removes each call.
 *
 * <p>The methods run on an M, a goroutine's stack or the monitor, sometimes under a spin lock. They must not block,
 * park, throw, or keep a strand or a goroutine reachable.
 */
public abstract class Tracer {
    /** Fixed before the first goroutine. Assertions count because tests install tracers of their own. */
    private static final boolean POSSIBLE = Boolean.getBoolean("weft.trace") || Tracer.class.desiredAssertionStatus();

    /** The tracer for all schedulers. Not volatile: every path that reads it has just passed a fence. */
    @SuppressWarnings("NonFinalStaticField")
    public static @Nullable Tracer installed;

    /** Whether new goroutines note where they were started. */
    @SuppressWarnings("NonFinalStaticField")
    public static boolean recordOrigins = Boolean.getBoolean("weft.origins");

    protected Tracer() {}

    /** A goroutine was created; {@code m} is null outside its scheduler. */
    protected abstract void onCreated(Engine engine, @Nullable M m, G g);

    /** The M is about to run this. A {@link G} may follow another on the same strand, with no stop between. */
    protected abstract void onRunning(M m, Work work);

    /** The M's work has left it: parked, yielded or ended. */
    protected abstract void onStopped(M m, @Nullable Work work);

    /** The body of the M's goroutine has returned or thrown. */
    protected abstract void onEnded(M m);

    /** The caller made the strand runnable; {@code m} is null outside its scheduler. */
    protected abstract void onWoke(Engine engine, @Nullable M m, Strand strand);

    protected abstract void onStole(M thief, M victim);

    protected abstract void onPreempted(M m);

    /** The monitor took this P from the M. */
    protected abstract void onRetook(M m, P p);

    /** The M has given up its P, or found one, in the middle of a turn. */
    protected abstract void onMoved(M m);

    protected abstract void onSyscall(M m, boolean entering);

    static void created(Engine engine, @Nullable M m, G g) {
        Tracer tracer = POSSIBLE ? installed : null;
        if (tracer != null) {
            tracer.onCreated(engine, m, g);
        }
    }

    static void running(M m, Work work) {
        Tracer tracer = POSSIBLE ? installed : null;
        if (tracer != null) {
            tracer.onRunning(m, work);
        }
    }

    static void stopped(M m, @Nullable Work work) {
        Tracer tracer = POSSIBLE ? installed : null;
        if (tracer != null) {
            tracer.onStopped(m, work);
        }
    }

    static void ended(M m) {
        Tracer tracer = POSSIBLE ? installed : null;
        if (tracer != null) {
            tracer.onEnded(m);
        }
    }

    static void woke(@Nullable M m, Strand strand) {
        Tracer tracer = POSSIBLE ? installed : null;
        if (tracer != null) {
            tracer.onWoke(strand.engine, m, strand);
        }
    }

    static void stole(M thief, M victim) {
        Tracer tracer = POSSIBLE ? installed : null;
        if (tracer != null) {
            tracer.onStole(thief, victim);
        }
    }

    static void preempted(M m) {
        Tracer tracer = POSSIBLE ? installed : null;
        if (tracer != null) {
            tracer.onPreempted(m);
        }
    }

    static void retook(M m, P p) {
        Tracer tracer = POSSIBLE ? installed : null;
        if (tracer != null) {
            tracer.onRetook(m, p);
        }
    }

    static void moved(M m) {
        Tracer tracer = POSSIBLE ? installed : null;
        if (tracer != null) {
            tracer.onMoved(m);
        }
    }

    static void syscall(M m, boolean entering) {
        Tracer tracer = POSSIBLE ? installed : null;
        if (tracer != null) {
            tracer.onSyscall(m, entering);
        }
    }
}
