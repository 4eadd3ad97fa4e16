package dev.weft.internal.sched;

import org.jspecify.annotations.Nullable;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;

/**
 * Idle Ps and sleeping Ms, and the protocol that pairs them when there is work.
 *
 * <pre>
 * state:  | 30 a watcher naps | 29..15 spinning Ms | 14..0 idle Ps |
 * </pre>
 *
 * <p>Invariant: while work waits and a P is idle, some M is spinning, has been woken to, or naps for a bounded time. No
 * wake-up is lost because each side writes, fences and reads the other's word. A pusher publishes its work and then
 * reads {@code state}; an M that stops spinning changes {@code state} and then reads every queue. The last spinner to
 * find work wakes the next if more is in sight.
 *
 * <p>Waking an M for every push, as Go does, costs a system call and a spinning core for goroutines that only take
 * turns. So a <em>watcher</em>, an M in a short nap, stands in for a spinner where work is in a running M's local
 * queues. Work in a shared queue has no M behind it and always wakes one.
 *
 * <p>Only the monitor starts threads. Until it has, {@code threadWanted} stands for a spinner, and any M that is about
 * to sleep takes that part instead. The lock guards the lists, every {@link Bed}, and the pairing of Ps and Ms.
 */
final class IdlePool extends SpinLock {
    private static final AtomicIntegerFieldUpdater<IdlePool> STATE =
            AtomicIntegerFieldUpdater.newUpdater(IdlePool.class, "state");
    private static final int SPINNER = 1 << 15;
    private static final int WATCHER = 1 << 30;
    private static final int IDLE_MASK = SPINNER - 1;

    private final Engine engine;
    private final AtomicInteger nextProc = new AtomicInteger();

    private volatile int state;
    private volatile P[] procs = {};
    private volatile int procCount;
    private volatile boolean threadWanted;
    private volatile boolean closed;
    private volatile int sleeperCount;
    private volatile long keeperDeadline = Clock.NEVER;

    /** Counts the times that a P was taken up, so that the monitor knows a quiet spell from a lucky glance. */
    int activations;

    private @Nullable P[] idle = {};
    private @Nullable M sleepers;
    private @Nullable M watcher;
    private @Nullable M keeper;

    IdlePool(Engine engine) {
        this.engine = engine;
    }

    /** Every P that the scheduler has had; those from {@link #procCount()} on are stopped. */
    P[] procs() {
        return procs;
    }

    int procCount() {
        return procCount;
    }

    P anyProc() {
        int count = procCount;
        return procs[Math.floorMod(nextProc.getAndIncrement(), count)];
    }

    int idleCount() {
        return state & IDLE_MASK;
    }

    boolean isClosed() {
        return closed;
    }

    boolean isThreadWanted() {
        return threadWanted;
    }

    boolean hasSleeper() {
        return sleeperCount > 0;
    }

    /** When the sleeping M that keeps time will wake, or never. */
    long keeperDeadline() {
        return keeperDeadline;
    }

    /** Call after a push to the caller's own queues. */
    void signalLocal() {
        int seen = state;
        if (seen != 0 && seen < SPINNER) {
            wakeOne();
        }
    }

    /** Call after adding to a shared queue. */
    void signalShared() {
        if (lacksSpinner()) {
            wakeOne();
        }
    }

    private boolean lacksSpinner() {
        int seen = state & ~WATCHER;
        return seen != 0 && seen < SPINNER;
    }

    private void wakeOne() {
        acquire();
        if (!lacksSpinner()) {
            release();
            return;
        }
        change(SPINNER);
        M m = watcher != null ? watcher : sleepers;
        if (m != null && m.bed.polling && m.bed.next != null) {
            m = m.bed.next; // Leave the network attended.
        }
        boolean polling = m != null && m.bed.polling;
        if (m == null) {
            threadWanted = true;
        } else {
            m.bed.spinning = true;
            attachIdle(m);
            unlist(m);
        }
        release();
        if (m == null) {
            engine.monitor.wake();
        } else {
            m.bed.rouse(m, polling);
            engine.monitor.wakeIfDozing();
        }
    }

    /** Whether {@code m} may spin: at most half as many Ms do as Ps are in use. */
    boolean startSpinning(M m) {
        int seen = state & ~WATCHER;
        if (!m.bed.spinning && 2 * (seen / SPINNER) < procCount - (seen & IDLE_MASK)) {
            m.bed.spinning = true;
            change(SPINNER);
        }
        return m.bed.spinning;
    }

    void foundWork(M m) {
        if (m.bed.spinning) {
            stopSpinning(m);
            recheck();
            if (engine.network.isUnattended()) {
                signalLocal();
            }
        }
    }

    /** The sleeper's half of the protocol: wakes an M, perhaps the caller, if any work is in sight. */
    void recheck() {
        if (!lacksSpinner()) {
            return;
        }
        if (engine.hasSharedWork()) {
            wakeOne();
            return;
        }
        for (P p : procs) {
            M m = p.m;
            if (m != null && !m.queues.isEmpty()) {
                signalLocal();
                return;
            }
        }
    }

    /** Gives a detached M its old P, or any idle one. */
    boolean rejoin(M m) {
        if (idleCount() == 0) {
            return false;
        }
        acquire();
        boolean joined = m.p != null || attachIdle(m); // A locked M can be handed a P at any moment.
        release();
        if (joined) {
            engine.monitor.wakeIfDozing();
        }
        return joined;
    }

    /**
     * Takes the P from {@code m}, whatever it is doing, and says whether it had one. The caller then spills the M's
     * queues and calls {@link #recheck}.
     */
    boolean retake(M m) {
        acquire();
        boolean held = detach(m);
        release();
        m.requests.post(Requests.DETACHED);
        return held;
    }

    /** Hands the P of {@code from}, if it has one, to a detached M that is still locked, and so not asleep or dead. */
    void transfer(M from, M to) {
        acquire();
        P p = from.p;
        if (p != null && to.p == null && to.reserved != null) {
            from.p = null;
            attach(p, to);
        }
        release();
    }

    /**
     * Gives up the M's P and lists the M as asleep, unless it is needed as a spinner. It becomes the watcher if it asks
     * to and there is none, and keeps time if nobody will wake by {@code timer}.
     */
    void lieDown(M m, boolean watch, long timer, boolean poll) {
        Bed bed = m.bed;
        acquire();
        detach(m);
        stopSpinning(m);
        bed.watching = false;
        bed.keeping = false;
        bed.polling = false;
        takeWantedPart(m);
        if (m.p == null && !closed) {
            list(m);
            if (watch && watcher == null && idleCount() > 0) {
                watcher = m;
                bed.watching = true;
                change(WATCHER);
            } else if (poll) {
                bed.polling = true;
            }
            if (!bed.polling && timer < keeperDeadline && idleCount() > 0) {
                keeper = m;
                keeperDeadline = timer;
                bed.keeping = true;
            }
        }
        release();
    }

    /** Makes an M that is about to start the wanted spinner, and says whether one is still wanted. */
    boolean enlist(M m) {
        acquire();
        takeWantedPart(m);
        // Once the lock is free the P can be retaken, but the M still counts as a spinner.
        boolean wanted = m.p != null;
        release();
        return wanted;
    }

    private void takeWantedPart(M m) {
        if (threadWanted) {
            threadWanted = false;
            m.bed.spinning = true;
            if (!attachIdle(m)) {
                stopSpinning(m);
            }
        }
    }

    /** Ends a sleep from the sleeper's side. The M has a P, and spins, if it was given one or one is idle. */
    void getUp(M m) {
        acquire();
        if (m.bed.listed) {
            if (attachIdle(m)) {
                m.bed.spinning = true;
                change(SPINNER);
            }
            unlist(m);
        }
        release();
    }

    /** Takes a sleeper off the list for good, if it is still there and there are threads enough without it. */
    boolean retire(M m) {
        acquire();
        boolean surplus = m.bed.listed && sleeperCount > idleCount() + 1;
        if (surplus) {
            unlist(m);
        }
        release();
        return surplus;
    }

    /** Cleans up after an M whose thread is ending. */
    void exited(M m) {
        acquire();
        detach(m);
        stopSpinning(m);
        release();
        m.queues.spill();
        engine.threads.remove(m);
        recheck();
    }

    /** Uses the first {@code count} of {@code all}. The caller then takes the stopped Ps from their Ms. */
    void resize(P[] all, int count) {
        @Nullable P[] free = new P[all.length];
        int freeCount = 0;
        acquire();
        for (int i = count - 1; i >= 0 && !closed; i--) {
            if (all[i].m == null) {
                free[freeCount++] = all[i];
            }
        }
        idle = free;
        procs = all;
        procCount = count;
        change(freeCount - idleCount());
        release();
    }

    /** Leaves no P idle, ever again, and wakes every sleeper to end. */
    void close() {
        acquire();
        closed = true;
        change(-idleCount());
        release();
        while (true) {
            acquire();
            M m = sleepers;
            boolean polling = m != null && m.bed.polling;
            if (m != null) {
                unlist(m);
            }
            release();
            if (m == null) {
                return;
            }
            m.bed.rouse(m, polling);
        }
    }

    private void stopSpinning(M m) {
        if (m.bed.spinning) {
            m.bed.spinning = false;
            change(-SPINNER);
        }
    }

    @SuppressWarnings("NullAway") // The first idleCount() entries are set.
    private boolean attachIdle(M m) {
        int last = idleCount() - 1;
        if (last < 0) {
            return false;
        }
        int chosen = last;
        while (chosen >= 0 && idle[chosen] != m.bed.lastProc) {
            chosen--;
        }
        chosen = chosen < 0 ? last : chosen;
        P p = idle[chosen];
        idle[chosen] = idle[last];
        attach(p, m);
        activations++;
        change(-1);
        return true;
    }

    private void attach(P p, M m) {
        p.m = m;
        m.p = p;
        m.bed.lastProc = p;
    }

    private boolean detach(M m) {
        P p = m.p;
        if (p == null) {
            return false;
        }
        m.p = null;
        p.m = null;
        if (p.index < procCount && !closed) {
            idle[idleCount()] = p;
            change(1);
        }
        return true;
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Written only under the lock.
    private void list(M m) {
        m.bed.next = sleepers;
        if (sleepers != null) {
            sleepers.bed.previous = m;
        }
        sleepers = m;
        sleeperCount++;
        m.bed.listed = true;
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Written only under the lock.
    private void unlist(M m) {
        Bed bed = m.bed;
        if (bed.previous == null) {
            sleepers = bed.next;
        } else {
            bed.previous.bed.next = bed.next;
        }
        if (bed.next != null) {
            bed.next.bed.previous = bed.previous;
        }
        bed.previous = null;
        bed.next = null;
        if (watcher == m) {
            watcher = null;
            change(-WATCHER);
        }
        if (keeper == m) {
            keeper = null;
            keeperDeadline = Clock.NEVER;
        }
        sleeperCount--;
        bed.listed = false; // Last: the sleeper goes on as soon as it sees this.
    }

    private void change(int difference) {
        STATE.getAndAdd(this, difference); // A full fence, as the protocol needs.
    }
}
