package dev.weft.internal.sched;

import org.jspecify.annotations.Nullable;

import java.util.concurrent.locks.LockSupport;

/**
 * Go's sysmon: a thread without a P that starts Ms, fires overdue timers, polls an overdue network, ends slices and
 * retakes Ps. {@link Watch} has the rules for each P.
 *
 * <p>Invariants. It ticks every millisecond while a P is in use, faster only while due work waits for a P, and never
 * sleeps past a timer that no M will wake for. When all is idle it <em>dozes</em>: it sets the flag and then looks once
 * more, while whoever takes up a P does so and then reads the flag. It takes only spin locks, and runs no user code.
 */
final class Monitor extends Thread {
    static final long TICK = 1_000_000;
    static final long FAST_TICK = 50_000;

    private static final int QUIET_TICKS = 3;
    private static final int TIMER_BATCH = 256;
    private static final long TRIM_DELAY = 200_000_000;

    /** The time in milliseconds, at most a tick old while any goroutine runs. */
    volatile int coarseMillis = millis(Clock.nanoTime());

    final Detached detached;

    /** Monitor only: its scratch array for emptying queues. */
    final @Nullable Work[] scratch = new Work[LocalQueues.CAPACITY];

    /** Monitor only: whether, at the last tick, some M was switching briskly. */
    boolean sawBriskM;

    private final Engine engine;
    private final Starvation starvation;
    private final @Nullable Timer[] dueTimers = new Timer[TIMER_BATCH];
    private volatile boolean dozing;
    private volatile long wakeAt = Clock.NEVER;

    private long lastTick;
    private int seenActivations;
    private int quietTicks;
    private long trimAt = Clock.NEVER;

    Monitor(Engine engine) {
        super(null, null, engine.name.concat("-monitor"), 0, false);
        setDaemon(true);
        setContextClassLoader(null);
        this.engine = engine;
        detached = new Detached();
        starvation = new Starvation(engine);
    }

    static int millis(long nanos) {
        return (int) (nanos / 1_000_000);
    }

    void wake() {
        LockSupport.unpark(this);
    }

    /** Call after taking up a P. */
    void wakeIfDozing() {
        if (dozing) {
            dozing = false;
            coarseMillis = millis(Clock.nanoTime());
            wake();
        }
    }

    /** Makes sure that somebody is awake at the deadline of a timer that has been added. */
    void wakeBy(long deadline) {
        if (deadline < wakeAt && deadline < engine.pool.keeperDeadline()) {
            wake();
        }
    }

    /** Any thread: notes that the M has lost its P without being asked. */
    void detached(M m) {
        detached.add(m);
        wakeIfDozing();
    }

    @Override
    public void run() {
        while (!engine.pool.isClosed()) {
            try {
                wakeAt = Clock.NEVER; // Until the plan is made, every new timer wakes us again.
                sleepUntil(tick(Clock.nanoTime()));
            } catch (Throwable t) {
                engine.survive(t);
            }
        }
        for (M m : engine.threads.snapshot()) {
            m.requests.quieten();
        }
    }

    /** Returns when to tick next, apart from timers. */
    private long tick(long now) {
        // A pause of the whole JVM must not count as time that a goroutine ran.
        long step = Math.min(now - lastTick, 2 * TICK);
        lastTick = now;
        coarseMillis = millis(now);
        if (engine.pool.isThreadWanted()) {
            engine.threads.startWanted(now);
        }
        if (engine.director != null) {
            return isQuiet() ? Clock.NEVER : now + TICK;
        }
        if (engine.urgent.size() < TIMER_BATCH) {
            engine.timers.fireOverdue(now, dueTimers);
        }
        engine.network.tick(now);

        sawBriskM = false;
        long next = now + Watch.all(engine, now, step);
        if (engine.pool.isThreadWanted()) {
            engine.threads.startWanted(now);
        }
        starvation.check(step);
        long reminder = detached.remind(now);
        if (!isQuiet()) {
            trimAt = now + TRIM_DELAY;
            return Math.min(next, reminder);
        }
        if (now >= trimAt) {
            trimAt = Clock.NEVER;
            trim();
        }
        return Math.min(trimAt, reminder);
    }

    /** Whether to doze. If so the flag is set, and was set before the last look. */
    private boolean isQuiet() {
        dozing = quietTicks >= QUIET_TICKS;
        IdlePool pool = engine.pool;
        boolean idle =
                pool.idleCount() == pool.procCount()
                        && pool.activations == seenActivations
                        && !pool.isThreadWanted()
                        && !engine.network.isUnattended();
        seenActivations = pool.activations;
        quietTicks = idle ? quietTicks + 1 : 0;
        if (!idle) {
            dozing = false;
        }
        return idle && dozing;
    }

    private void sleepUntil(long next) {
        long now = Clock.nanoTime();
        long timer = engine.director == null ? engine.timers.earliest() : Clock.NEVER;
        if (timer < engine.pool.keeperDeadline()) {
            // Busy Ms fire timers themselves, so a stream of them need not keep the monitor running too.
            next = Math.min(next, Math.max(timer, lastTick + (sawBriskM ? TICK / 2 : 2 * FAST_TICK)));
        }
        wakeAt = next;
        Thread.interrupted(); // An interrupt would turn the sleep into a spin.
        LockSupport.parkNanos(next - now);
    }

    private void trim() {
        engine.urgent.trim();
        engine.global.trim();
        engine.backlog.trim();
        engine.computing.trim();
        engine.timers.trim();
        engine.registry.trim();
        engine.threads.trim();
    }
}
