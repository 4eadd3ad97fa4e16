package dev.weft.internal.sched;

import org.jspecify.annotations.Nullable;

/**
 * A processor: the right to run goroutines, and a heap of timers.
 *
 * <p>Invariant: {@code p.m == m} exactly when {@code m.p == p}; both are written under the {@link IdlePool}'s lock. A P
 * is never discarded, so resizing cannot lose its timers.
 */
public final class P {
    /** What a P is doing. */
    public enum State {
        IDLE,
        RUNNING,
        /** Its M is in an announced blocking call. */
        SYSCALL,
        /** Beyond the current number of processors. */
        STOPPED,
        /** Its scheduler has closed. */
        DEAD
    }

    final int index;
    final TimerHeap timers = new TimerHeap(this);
    final Watch watch = new Watch();
    volatile @Nullable M m;

    P(int index) {
        this.index = index;
    }

    /** The P's number, from zero. */
    public int index() {
        return index;
    }

    /** How many goroutines wait in its local queues, approximately. */
    public int queued() {
        M holder = m;
        return holder == null ? 0 : holder.queues.backlog() + (holder.queues.peekNext() == null ? 0 : 1);
    }

    /** The state now, as a P of {@code engine}. */
    public State state(Engine engine) {
        M holder = m;
        if (holder != null) {
            return holder.current instanceof Strand strand && strand.blockingDepth > 0 ? State.SYSCALL : State.RUNNING;
        }
        return engine.pool.isClosed() ? State.DEAD : index < engine.procs() ? State.IDLE : State.STOPPED;
    }
}
