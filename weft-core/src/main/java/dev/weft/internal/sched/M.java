package dev.weft.internal.sched;

import dev.weft.internal.jdk.Jdk;

import org.jspecify.annotations.Nullable;

import java.nio.ByteBuffer;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;

/**
 * An OS thread that carries goroutines.
 *
 * <p>Invariants. An M starts or resumes a goroutine only while it holds a P. The monitor may take the P at any instant;
 * the M is then <em>detached</em>, finishes what it is doing, and asks for a P at its next checkpoint. Plain fields are
 * written by this OS thread alone, whether on its own stack or a goroutine's; other threads read them only as hints.
 * Code that has fetched {@link #current()} must not park, yield or enter a monitor while it uses the answer.
 */
public final class M extends Thread {
    private static final int ID_BATCH = 64;

    final Engine engine;
    final LocalQueues queues;
    final Requests requests = new Requests();
    final Counters counters = new Counters();
    final Turns turns;
    final Crowding crowding;
    final Bed bed = new Bed();
    private final Search search;

    volatile @Nullable P p;

    /** What is mounted, or was until a moment ago; null while the M looks for work. */
    @Nullable Work current;

    /** Counts goroutines started and resumed, so that others can tell progress from a stall. */
    int dispatches;

    /** Whether the M is between goroutines, and so about to serve its queues itself. */
    boolean scheduling = true;

    /** The one strand that this M may run, if it has locked the thread. */
    @Nullable Strand reserved;

    /** Set once a goroutine has ended with the thread locked, which may have left native state on it. */
    boolean tainted;

    Registry.@Nullable Chunk chunk;

    /** This thread, or the last of its {@link Spacer}s. */
    volatile Thread lastToEnd = this;

    /** What the {@link Tracer} keeps for this M. */
    public @Nullable Object traceLog;

    /** See {@link Network#borrowBuffer}. */
    @Nullable ByteBuffer socketBuffer;

    /** Whether the M is in one of Weft's own socket calls, which are native but never block. */
    boolean inSocketCall;

    /** Work that a strand took from the queues and could not run on its own stack. */
    private @Nullable Work handed;

    /** Whether work was pushed while scheduling. Other Ms hear of it only if this one does not take it at once. */
    private boolean unannounced;

    private long lastId;
    private long idLimit;
    private long random = ThreadLocalRandom.current().nextLong();

    M(Engine engine, String name) {
        super(null, null, name, 0, false);
        setDaemon(true);
        setContextClassLoader(null);
        this.engine = engine;
        queues = new LocalQueues(LocalQueues.CAPACITY, engine.urgent, engine.global, engine.backlog);
        turns = new Turns(this);
        crowding = new Crowding(this);
        search = new Search(this);
        if (engine.director != null) {
            requests.post(Requests.DIRECTED);
        }
    }

    /** The M under the caller, if there is one. */
    static @Nullable M current() {
        Jdk.require();
        return Jdk.carrier() instanceof M m ? m : null;
    }

    /** Starts every operation: makes sure of some stack, and gives way if the goroutine has been asked to. */
    public static void checkpoint() {
        M m = current();
        Jdk.ensureStack();
        if (m != null && m.requests.has(Requests.GIVE_WAY)) {
            m.turns.giveWay();
        }
    }

    /** A uniform number below {@code bound}, which a {@link Director} can dictate. */
    public static int choose(int bound) {
        M m = current();
        if (m == null) {
            return ThreadLocalRandom.current().nextInt(bound);
        }
        Director director = m.engine.director;
        return director == null ? m.nextInt(bound) : director.choose(bound);
    }

    /** The number of the P that this M holds, or -1. */
    public int procIndex() {
        P held = p;
        return held == null ? -1 : held.index;
    }

    /** The scheduler that owns this M. */
    public Engine engine() {
        return engine;
    }

    int nextInt(int bound) {
        random = random * 6364136223846793005L + 1442695040888963407L; // Knuth's MMIX generator; its top half is good.
        return (int) (((random >>> 32) * bound) >>> 32);
    }

    long nextId() {
        if (lastId == idLimit) {
            lastId = engine.reserveIds(ID_BATCH);
            idLimit = lastId + ID_BATCH;
        }
        return ++lastId;
    }

    /** Drops the ids that this M has reserved. */
    void forgetIds() {
        lastId = idLimit;
    }

    @Nullable Work peekHanded() {
        return handed;
    }

    /** Queues a new goroutine here. */
    void spawn(G g) {
        engine.enrol(this, g);
        counters.stamp(g);
        try {
            queues.addFresh(g);
        } catch (OutOfMemoryError e) {
            counters.started--;
            throw e;
        }
        pushed();
    }

    /** Queues woken work here. */
    void ready(Work work, Placement placement) {
        counters.stamp(work);
        queues.add(work, placement);
        pushed();
    }

    /** Whether {@code task} is the continuation that this M is just returning from. */
    boolean isResubmitting(Runnable task) {
        return task
                == (current instanceof Strand strand
                        ? strand.continuation
                        : current instanceof Guest guest ? guest.continuation : null);
    }

    /** Queues the work that has just left this M, having yielded or been woken as it parked. */
    void resubmit(Work work, boolean yielded) {
        scheduling = true;
        if (yielded) {
            turns.yielded(work);
        } else {
            ready(work, Placement.LAST);
        }
    }

    /** Follows every push, whose fence orders it before these reads. See {@link LocalQueues} and {@link IdlePool}. */
    void pushed() {
        if (p == null) {
            queues.spill();
            engine.pool.signalShared();
        } else if (scheduling) {
            unannounced = true;
        } else {
            engine.pool.signalLocal();
        }
    }

    /** On a strand whose goroutine has ended: the next goroutine, if that needs no stack of its own. */
    @Nullable G nextUnstarted() {
        scheduling = true;
        Work work = turns.next();
        if (work == null && p != null && search.refill()) {
            work = turns.next();
        }
        if (work instanceof G g) {
            begin(g);
            return g;
        }
        scheduling = false;
        handed = work;
        return null;
    }

    @Override
    public void run() {
        try {
            while (true) {
                try {
                    serve();
                    return;
                } catch (Throwable t) {
                    engine.survive(t);
                }
            }
        } finally {
            requests.take();
            engine.pool.exited(this);
        }
    }

    private void serve() {
        if (bed.spinning) { // A new M counts as a spinner, so nobody else is woken until a search has said otherwise.
            handed = search.find();
            if (handed == null) {
                return;
            }
        }
        while (step()) {}
    }

    /**
     * One turn; false if the M should end. It is a method of its own because the JIT takes every call in a loop for
     * hot, and would compile the whole scheduler as one unit again each time that a rare branch is first taken.
     */
    private boolean step() {
        Work work = handed;
        if (work != null) {
            handed = null;
        } else if (reserved != null) {
            work = ThreadLock.awaitTurn(this, reserved);
        } else {
            work = turns.next();
        }
        if (work == null) {
            current = null;
            work = search.find();
            if (work == null) {
                return false;
            }
        }
        dispatch(work);
        return !tainted;
    }

    private void dispatch(Work work) {
        Runnable continuation;
        if (work instanceof Strand strand) {
            current = strand; // Before the fence in makeRunnable, and the look at the lock; see ThreadLock.
            if (!Jdk.makeRunnable(strand.thread)) {
                // It is mounted, pinned or in a timed park; the JDK knows what to do.
                LockSupport.unpark(strand.thread);
                return;
            }
            if (strand.lockedTo != null && ThreadLock.passTo(strand, this)) {
                return;
            }
            strand.resumed = true;
            strand.cuts = strand.preempted ? strand.cuts : 0;
            strand.preempted = false;
            continuation = strand.continuation;
        } else if (work instanceof G g) {
            handed = g; // If there is no memory for its thread, the G is tried again.
            Strand strand = Strand.start(engine, this, g);
            handed = null;
            current = strand;
            continuation = strand.continuation;
        } else {
            current = work;
            continuation = ((Guest) work).continuation;
        }

        begin(work);
        try {
            continuation.run();
        } catch (Error e) {
            if (current instanceof Strand strand && Jdk.abandonTimeout(strand.thread)) {
                strand.execute(continuation);
            }
            throw e;
        } finally {
            scheduling = true;
        }
        Tracer.stopped(this, current);
    }

    private void begin(Work work) {
        dispatches++;
        counters.sample(work);
        Tracer.running(this, work);
        scheduling = false;
        inSocketCall = false; // The last goroutine may have left in the middle of one.
        if (unannounced) {
            announce();
        }
    }

    private void announce() {
        unannounced = false;
        if (!queues.isEmpty()) {
            pushed();
        }
    }
}
