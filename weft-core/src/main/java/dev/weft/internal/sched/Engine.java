package dev.weft.internal.sched;

import dev.weft.internal.jdk.Jdk;
import dev.weft.internal.jdk.SocketPollers;

import org.jspecify.annotations.Nullable;

import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * One scheduler: its parts, and the ways in from outside.
 *
 * <p>Invariant: work that has been accepted runs. Until the scheduler has closed it waits in a queue that some M will
 * serve; afterwards it goes to the JDK's scheduler.
 */
public final class Engine {
    private static final AtomicInteger NUMBERS = new AtomicInteger();
    static volatile @Nullable Engine shared;

    public final Settings settings;
    public final Timers timers;
    public final Network network;
    public final Threads threads;
    public final Registry registry = new Registry();
    public final RecentFailures failures = new RecentFailures();

    /** What to do once the scheduler has closed. */
    public final List<Runnable> afterClose = new CopyOnWriteArrayList<>();

    /** The public object that stands for this engine. */
    public final AtomicReference<@Nullable Object> facade = new AtomicReference<>();

    final String name = "weft-".concat(Integer.toString(NUMBERS.getAndIncrement()));
    final @Nullable Director director;
    final SharedQueue urgent;
    final SharedQueue global;
    final SharedQueue computing;

    /** Unstarted goroutines that overflowed. Apart from the global queue, so that they cannot bury other work. */
    final SharedQueue backlog;

    final IdlePool pool;
    final Monitor monitor;
    final Object container;

    volatile boolean closing;

    /** The crowded M that has said it will stay, and when; see {@link Crowding}. */
    volatile long stayer;

    volatile long stayerSince;

    final AtomicLong ids = new AtomicLong();

    @SuppressWarnings("NullAway") // The parts keep the engine, and use it only after start.
    Engine(Settings settings) {
        this.settings = settings;
        director = settings.director();
        Consumer<Work> forward = this::forward;
        urgent = new SharedQueue(forward);
        global = new SharedQueue(forward);
        computing = new SharedQueue(forward);
        backlog = new SharedQueue(forward);
        timers = new Timers(this);
        network = new Network(this);
        threads = new Threads(this);
        pool = new IdlePool(this);
        monitor = new Monitor(this);
        container = Jdk.newContainer(() -> Observer.threads(this));
    }

    /** A running scheduler. Its Ms start when there is work for them. */
    public static Engine open(Settings settings) {
        Jdk.require();
        SocketPollers.start(JdkPollers.INSTANCE);
        Preload.ensure();
        var engine = new Engine(settings);
        engine.setProcs(settings.procs());
        Observer.opened(engine);
        engine.monitor.start();
        return engine;
    }

    /** The calling goroutine's scheduler, or else the default one. */
    public static Engine current() {
        M m = M.current();
        return m != null ? m.engine : shared();
    }

    /** The default scheduler, which starts on first use and never closes. */
    public static Engine shared() {
        Engine engine = shared;
        return engine != null ? engine : startShared();
    }

    /** As {@link #shared()}, for a caller that must stay on its carrier though starting that enters a monitor. */
    static Engine heir() {
        Jdk.runPinned(Engine::shared);
        return shared();
    }

    /** As {@link #heir()}, for work that can no longer be refused. It may wait for memory, so hold no lock. */
    private static Engine awaitHeir() {
        Engine engine = shared;
        if (engine != null) {
            return engine;
        }
        Headroom.await();
        return heir();
    }

    private static synchronized Engine startShared() {
        Engine engine = shared;
        if (engine == null) {
            engine = open(Settings.of(Settings.defaultProcs()));
            shared = engine;
        }
        return engine;
    }

    /** Starts a goroutine on the caller's scheduler. */
    public static void go(G g) {
        M.checkpoint();
        start(g);
    }

    /** As {@link #go}, for a caller that has passed a checkpoint. */
    public static void start(G g) {
        M m = M.current();
        if (m != null) {
            m.spawn(g);
        } else {
            Engine engine = shared();
            engine.global.reserve(1);
            engine.spawnOutside(g, Placement.LAST);
        }
    }

    /** As {@link #start}, for a goroutine that can no longer be refused. */
    public static void startWithoutFail(G g) {
        M m = M.current();
        (m != null ? m.engine : awaitHeir()).spawnCallback(g, Placement.LAST);
    }

    /** Starts a goroutine here; from outside, only while the scheduler is open. */
    public void spawn(G g) {
        M.checkpoint();
        M m = currentM();
        if (m != null) {
            m.spawn(g);
        } else if (closing) {
            throw new RejectedExecutionException("The scheduler is closed");
        } else {
            global.reserve(1);
            spawnOutside(g, Placement.LAST);
        }
    }

    /** Starts a callback's goroutine, from anywhere and without fail: on the default scheduler if this has closed. */
    public void spawnCallback(G g, Placement placement) {
        Engine engine = closing ? awaitHeir() : this;
        M m = engine.currentM();
        if (m != null) {
            engine.enrol(m, g);
            m.ready(g, placement);
        } else {
            engine.spawnOutside(g, placement);
        }
    }

    /** An unstarted thread that runs {@code g} as a goroutine. */
    public Thread newThread(G g) {
        return Strand.unstarted(this, g);
    }

    /** The monotonic clock of this scheduler's deadlines. */
    public long nanoTime() {
        return director == null ? Clock.nanoTime() : director.nanoTime();
    }

    /** A number that changes with each tick of the monitor and each turn on the caller's M; zero if it might not. */
    public int moment() {
        M m = currentM();
        return m == null || m.p == null || director != null ? 0 : (monitor.coarseMillis << 16) + m.dispatches;
    }

    /** This scheduler's wall clock. */
    public Instant now() {
        return director == null ? Instant.now() : director.now();
    }

    /** The number of processors. */
    public int procs() {
        return pool.procCount();
    }

    /** How many goroutines have started and neither ended nor been written off. */
    public long goroutines() {
        Counters totals = threads.totals();
        return Math.max(0, totals.started - totals.ended);
    }

    /** Stops counting goroutines that the collector has taken, which can never end. */
    public void writeOff(int count) {
        threads.endedOutside.addAndGet(count);
    }

    /** Every P, stopped ones included. */
    public P[] processors() {
        return pool.procs().clone();
    }

    /** How much waits in the shared queues. */
    public int globalQueued() {
        return urgent.size() + global.size() + backlog.size() + computing.size();
    }

    /** Whether nothing is running or runnable, as far as a glance can tell. */
    public boolean isIdle() {
        return pool.idleCount() == procs() && !hasSharedWork();
    }

    /** Whether {@link #close} has been called. */
    public boolean isClosing() {
        return closing;
    }

    /** Whether the scheduler has stopped running goroutines. */
    public boolean isClosed() {
        return pool.isClosed();
    }

    /** Changes the number of processors. An M that loses its P gives way at its next checkpoint. */
    public synchronized void setProcs(int count) {
        if (director != null && count != 1) {
            throw new IllegalStateException("A simulation has one processor");
        }
        Jdk.ensureStack();
        P[] old = pool.procs();
        P[] all = Arrays.copyOf(old, Math.max(count, old.length));
        for (int i = old.length; i < all.length; i++) {
            all[i] = new P(i);
            timers.include(all[i].timers);
        }
        pool.resize(all, count);
        stopProcs(count);
        pool.recheck();
    }

    /** Refuses new work, interrupts what is left, waits a bounded time for it, and ends the scheduler's threads. */
    public void close() {
        if (this != shared && director == null) {
            new Shutdown(this).run();
            Observer.closed(this);
        }
    }

    /** Shows {@code action} the work in all queues, read without locks: some may be missed, or seen twice. */
    public void forEachQueued(Consumer<Work> action) {
        for (M m : threads.snapshot()) {
            LocalQueues local = m.queues;
            visit(action, local.peekNext(), m.peekHanded());
            visit(action, local.urgent.snapshot());
            visit(action, local.fresh.snapshot());
            visit(action, local.ready.snapshot());
        }
        visit(action, urgent.snapshot());
        visit(action, global.snapshot());
        visit(action, backlog.snapshot());
        visit(action, computing.snapshot());
        if (director != null) {
            director.forEachHeld(action);
        }
    }

    /** The caller's M, if it is one of this scheduler's. */
    @Nullable M currentM() {
        M m = M.current();
        return m != null && m.engine == this ? m : null;
    }

    boolean hasSharedWork() {
        return !global.isEmpty() || !urgent.isEmpty() || !backlog.isEmpty() || !computing.isEmpty();
    }

    long reserveIds(int count) {
        return ids.getAndAdd(count);
    }

    /** Names and counts a new goroutine; {@code m} is the caller's M here. */
    void enrol(@Nullable M m, G g) {
        if (m != null) {
            g.id = m.nextId();
            g.parentId = m.current instanceof Strand strand && !m.scheduling ? strand.goroutineId() : 0;
            m.counters.started++;
        } else {
            g.id = ids.incrementAndGet();
            threads.startedOutside.incrementAndGet();
        }
        Tracer.created(this, m, g);
    }

    void countEnd() {
        M m = currentM();
        if (m != null) {
            m.counters.ended++;
            Tracer.ended(m);
        } else {
            threads.endedOutside.incrementAndGet();
        }
    }

    /** Queues work from a thread that is not one of this scheduler's Ms. */
    void submit(Work work, Placement placement) {
        if (director != null && !closing && director.takesIntrusion(work)) {
            return;
        }
        Counters.stampShared(work);
        (placement == Placement.URGENT ? urgent : global).add(work);
        pool.signalShared();
    }

    /** On the M's own thread: gives up its P and passes its work on. Says whether it had one. */
    boolean detach(M m) {
        boolean held = pool.retake(m);
        m.queues.spill();
        pool.recheck();
        return held;
    }

    /** From another thread, with a scratch array: takes the M's P and passes its work on. */
    boolean retake(M m, @Nullable Work[] scratch) {
        boolean held = pool.retake(m);
        if (held) {
            m.queues.spill(scratch);
            pool.recheck();
            monitor.detached(m); // Last, because it allocates.
        }
        return held;
    }

    /** Takes the Ps from {@code first} on from their Ms. */
    void stopProcs(int first) {
        P[] all = pool.procs();
        @Nullable Work[] scratch = new Work[LocalQueues.CAPACITY];
        for (int i = first; i < all.length; i++) {
            for (M m = all[i].m; m != null; m = all[i].m) {
                retake(m, scratch);
            }
        }
    }

    /** Reports a fault of the runtime's own, off the calling thread, which must not run user code. */
    void survive(Throwable fault) {
        try {
            Jdk.runAside(() -> Failure.report(name, fault));
        } catch (Error e) {
            // There is no way left to report it, and going on is more use than stopping.
        }
        if (!Thread.currentThread().isVirtual()) {
            LockSupport.parkNanos(Turns.SLICE); // A fault that repeats must not take a core.
        }
    }

    private void spawnOutside(G g, Placement placement) {
        enrol(null, g);
        submit(g, placement);
    }

    /** Gives work to the JDK's scheduler. */
    void forward(Work work) {
        Strand strand = work instanceof G g ? Strand.start(this, null, g) : work instanceof Strand old ? old : null;
        if (strand == null) {
            Jdk.stockScheduler().execute(((Guest) work).continuation);
        } else if (strand.lockedTo != null) {
            ThreadLock.call(strand.lockedTo);
        } else if (Jdk.makeRunnable(strand.thread)) {
            Jdk.stockScheduler().execute(strand.continuation);
        } else {
            LockSupport.unpark(strand.thread);
        }
    }

    private static void visit(Consumer<Work> action, @Nullable Work... slots) {
        for (Work work : slots) {
            if (work != null) {
                action.accept(work);
            }
        }
    }
}
