package dev.weft.internal.sched;

import org.jspecify.annotations.Nullable;

import java.util.concurrent.locks.LockSupport;

/**
 * How one M sleeps: until woken, for a nap, until the next timer, in the network poller, or until it retires.
 *
 * <p>Invariant: while {@code listed}, the fields belong to the {@link IdlePool}'s lock, and a waker clears {@code
 * listed} only after it has given the M a P. Otherwise they belong to the M.
 */
final class Bed {
    /** Linux ends a sleep this much late unless it has another reason to wake, so the keeper asks for less. */
    private static final long TIMER_SLACK = 50_000;

    volatile boolean listed;

    /** Set by whoever wants a locked M to look at its goroutine; see {@link ThreadLock}. */
    volatile boolean called;

    /** Monitor only: whether the M was computing, not blocked, when it last lost its P. */
    boolean retakenComputing;

    boolean spinning;
    boolean watching;
    boolean keeping;
    boolean polling;
    @Nullable M previous;
    @Nullable M next;
    @Nullable P lastProc;

    /**
     * Sleeps, for at most {@code nap} if that is positive and no other M is watching. Returns false if the M should
     * end. An M that is stepping back does not look at the work that it leaves, since it or another watches it.
     */
    boolean sleep(M m, long nap, boolean steppingBack) {
        Engine engine = m.engine;
        IdlePool pool = engine.pool;
        long timer = engine.director == null ? engine.timers.earliest() : Clock.NEVER;
        boolean claimed = nap == 0 && engine.network.claimToWait(m);
        m.requests.take();
        pool.lieDown(m, nap > 0, timer, claimed);
        if (!steppingBack) {
            pool.recheck();
        }
        if (claimed) {
            poll(m, timer);
        } else if (!park(
                m, watching ? Clock.nanoTime() + nap : Clock.NEVER, keeping ? timer - TIMER_SLACK : Clock.NEVER)) {
            return false;
        }
        if (m.p != null) {
            engine.monitor.wakeIfDozing();
        } else if (keeping) {
            engine.monitor.wake(); // Every P is taken, so the timer is now the monitor's.
        }
        return !pool.isClosed();
    }

    /** The poller's time-outs are whole milliseconds, so the monitor keeps time instead. */
    private void poll(M m, long timer) {
        Engine engine = m.engine;
        try {
            if (polling && listed) {
                engine.monitor.wakeBy(timer);
                engine.network.await();
            }
        } finally {
            engine.pool.getUp(m);
            engine.network.deliverAndRelease();
        }
    }

    private boolean park(M m, long napEnd, long timer) {
        IdlePool pool = m.engine.pool;
        long wakeAt = Math.min(napEnd, timer);
        long retireAt = Clock.after(Clock.nanoTime(), m.engine.settings.idleTimeoutNanos());
        while (listed) {
            long now = Clock.nanoTime();
            if (now >= wakeAt) {
                pool.getUp(m);
            } else if (now >= retireAt) {
                if (wakeAt == Clock.NEVER && pool.retire(m)) {
                    return false;
                }
                retireAt = Clock.NEVER;
            } else {
                Thread.interrupted(); // An interrupt would turn the sleep into a spin.
                LockSupport.parkNanos(Math.min(wakeAt, retireAt) - now);
            }
        }
        return true;
    }

    /** Wakes an M that has just been taken off the list. */
    void rouse(M m, boolean wasPolling) {
        if (wasPolling) {
            m.engine.network.wakeUp();
        } else {
            LockSupport.unpark(m);
        }
    }
}
