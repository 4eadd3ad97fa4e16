package dev.weft.internal.sched;

import org.jspecify.annotations.Nullable;

/**
 * Something to do at a deadline.
 *
 * <p>Invariants. The owner serialises its calls to schedule and cancel, and cancels before it schedules again. A timer
 * leaves its heap before it fires, so {@link #fire} can arrive after a cancel and must check that it is still wanted.
 */
public abstract class Timer {
    /** The heap that holds this timer, written under that heap's lock. */
    volatile @Nullable TimerHeap heap;

    /** Guarded by the heap's lock. */
    int slot;

    /**
     * Runs on an M, the monitor or a goroutine, with no lock held. Must not block or call user code. It is called again
     * if it throws {@link OutOfMemoryError}.
     */
    protected abstract void fire();

    /** Whether the timer is scheduled and has not come due. */
    public final boolean isPending() {
        return heap != null;
    }

    /** Takes the timer out of its heap at once, if it is in one. */
    public final void cancel() {
        TimerHeap holder = heap;
        if (holder != null) {
            holder.remove(this);
        }
    }
}
