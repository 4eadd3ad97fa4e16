package dev.weft.internal.sched;

import dev.weft.internal.jdk.Jdk;

import org.jspecify.annotations.Nullable;

import java.lang.invoke.VarHandle;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;

/**
 * A virtual thread that runs goroutines: one after another while they end without parking, and otherwise one. It is
 * also the thread's executor, so every wake-up by the JDK arrives here.
 *
 * <p>Invariants. Plain fields belong to the thread, or between its turns to the M that queues or dispatches it; others
 * read them as hints. Weft wakes a strand by queueing it and leaves the unparking to the M that takes it, so a waker
 * never enters the JDK. A strand may be in the queues more than once: an entry only means "look at this thread", and
 * the JDK's own state decides whether it runs.
 */
public final class Strand extends Parker implements Runnable, Executor {
    private static final WaitReason[] REASONS = WaitReason.values();

    final Engine engine;
    final Thread thread;
    final Runnable continuation;

    /** The goroutine; null once it has ended. */
    @Nullable G g;

    /** Whether the current goroutine has ever waited or left its carrier, so that others may know its thread. */
    boolean resumed;

    boolean preempted;

    /** How often the goroutine has been cut short since it last waited. */
    byte cuts;

    /** How much of its slice a goroutine that was cut short has used, in nanoseconds. */
    int sliceUsed;

    short blockingDepth;

    /** Counts announced calls, so that the monitor can tell one long call from many short ones. */
    short blockingCalls;

    boolean blocksForLong;
    volatile @Nullable M lockedTo;
    Registry.@Nullable Chunk chunk;
    byte slot;
    int waitingSince;

    private final boolean pooled;

    /** Whether the JDK's first submission is still to come. */
    private boolean starting = true;

    private byte reason;

    private boolean alarmSet;
    private @Nullable Timer alarm;

    @SuppressWarnings("NullAway") // The thread does not run, or call back, before it is started.
    Strand(Engine engine, G g, boolean pooled) {
        this.engine = engine;
        this.g = g;
        this.pooled = pooled;
        thread = Jdk.newThread(this, g.name(), !pooled, this);
        continuation = Jdk.continuationOf(thread);
    }

    /** Starts a thread for {@code g}. The caller runs its continuation. */
    static Strand start(Engine engine, @Nullable M m, G g) {
        var strand = new Strand(engine, g, true);
        engine.registry.add(m, strand);
        try {
            Jdk.start(strand.thread, engine.container);
        } catch (Throwable t) {
            Registry.remove(strand);
            throw t;
        }
        return strand;
    }

    /** An unstarted thread of its own for {@code g}, which becomes a goroutine when somebody starts it. */
    static Thread unstarted(Engine engine, G g) {
        return new Strand(engine, g, false).thread;
    }

    /** The calling goroutine's strand. */
    public static @Nullable Strand currentOrNull() {
        M m = M.current();
        return m != null && m.current instanceof Strand strand && !m.scheduling ? strand : null;
    }

    /** Makes the calling goroutine the last on its thread, so that others may interrupt it. A full fence. */
    public static void keepThread() {
        Strand strand = currentOrNull();
        if (strand != null) {
            strand.resumed = true;
        }
        VarHandle.fullFence();
    }

    /** The virtual thread. */
    public Thread thread() {
        return thread;
    }

    /** The goroutine that the strand is running, if any. */
    public @Nullable G goroutine() {
        return g;
    }

    /** The id of that goroutine, or zero. */
    public long goroutineId() {
        G running = g;
        return running == null ? 0 : running.id;
    }

    /** Why the goroutine waits, if it waits in Weft. */
    public WaitReason reason() {
        return REASONS[reason];
    }

    /** For how many milliseconds it has waited for that reason, to within a tick of the monitor. */
    public long waitedMillis(long nowNanos) {
        return engine.director != null ? 0 : Integer.toUnsignedLong(Monitor.millis(nowNanos) - waitingSince);
    }

    /** Whether the goroutine is in an announced blocking call. */
    public boolean isInSyscall() {
        return blockingDepth > 0;
    }

    /** Whether the goroutine was made to give way and has not run since. */
    public boolean isPreempted() {
        return preempted;
    }

    @Override
    public void run() {
        G next = g;
        try {
            while (next != null) {
                next = runToEnd(next);
            }
        } finally {
            Registry.remove(this);
        }
    }

    private @Nullable G runToEnd(G goroutine) {
        Throwable failure = null;
        try {
            if (pooled) {
                goroutine.moveInto(thread);
            }
            if (engine.closing) {
                thread.interrupt();
            }
            goroutine.run();
        } catch (Throwable t) {
            failure = t;
            engine.failures.add(goroutine, t);
        }
        return finish(goroutine, failure);
    }

    private @Nullable G finish(G goroutine, @Nullable Throwable failure) {
        g = null;
        engine.countEnd();
        G next = null;
        try {
            goroutine.ended(failure);
            M m = engine.currentM();
            if (lockedTo != null) {
                ThreadLock.abandon(this, lockedTo);
            } else if (m != null && pooled && !resumed && !thread.isInterrupted() && !Jdk.hasOpenScope(thread)) {
                next = m.nextUnstarted();
                g = next;
            }
        } catch (Throwable t) {
            engine.survive(t);
        }
        goroutine.succeededBy(next);
        return next;
    }

    /** Called by the JDK, pinned and from any thread. Never blocks, and throws only to refuse a new thread. */
    @Override
    public void execute(Runnable task) {
        Work work = this;
        if (task != continuation) {
            work = new Guest(task);
        } else if (starting) {
            starting = false;
            if (!pooled) {
                admit();
            }
            return;
        }
        M m = engine.currentM();
        if (m != null && !m.scheduling && Thread.currentThread() == m && m.isResubmitting(task)) {
            m.resubmit(work, work != this || Jdk.hasYielded(thread));
        } else if (work == this) {
            wake(JdkPollers.isWaking(engine) ? Placement.URGENT : Placement.LAST);
        } else if (m == null) {
            engine.submit(work, Placement.LAST);
        } else {
            m.ready(work, Placement.LAST);
        }
    }

    @SuppressWarnings("NullAway") // The goroutine has not run yet.
    private void admit() {
        if (engine.closing) {
            throw new RejectedExecutionException("The scheduler is closed");
        }
        M m = engine.currentM();
        engine.enrol(m, g);
        engine.registry.add(m, this);
        wake(Placement.LAST);
    }

    @Override
    public void wake(Placement placement) {
        M m = engine.currentM();
        Tracer.woke(m, this);
        if (m == null) {
            engine.submit(this, placement);
        } else {
            m.ready(this, placement);
        }
    }

    /** Whoever awaits one promise is likely to await its siblings next, which can share a thread if they run first. */
    @Override
    Placement placementAlone() {
        return reason() == WaitReason.PROMISE ? Placement.BATCHED : Placement.NEXT;
    }

    @Override
    public long nanoTime() {
        return engine.nanoTime();
    }

    @Override
    @SuppressWarnings("EnumOrdinal") // A byte needs no GC barrier, and the ordinal never leaves this class.
    void note(WaitReason why) {
        reason = (byte) why.ordinal();
        if (why != WaitReason.NONE) {
            waitingSince = engine.monitor.coarseMillis;
            resumed = true;
        } else if (alarmSet && alarm != null) {
            alarmSet = false;
            alarm.cancel();
        }
    }

    @Override
    boolean parkUntil(long deadline) {
        Timer timer;
        try {
            timer = setAlarm(deadline);
        } catch (OutOfMemoryError e) { // Watch the clock instead.
            Jdk.parkPinned(Monitor.TICK);
            return nanoTime() >= deadline;
        }
        if (timer.isPending()) {
            park();
        }
        return !timer.isPending();
    }

    private Timer setAlarm(long deadline) {
        Timer timer = alarm;
        if (timer == null) {
            timer =
                    new Timer() {

                        @Override
                        protected void fire() {
                            wake(Placement.URGENT);
                        }

                        @Override
                        int warm() {
                            return reason;
                        }
                    };
            alarm = timer;
        }
        if (!alarmSet) {
            engine.timers.schedule(timer, deadline);
            alarmSet = true;
        }
        return timer;
    }
}
