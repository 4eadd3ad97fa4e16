package dev.weft.internal.sched;

import org.jspecify.annotations.Nullable;

import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;

/**
 * Something to do at a deadline.
 *
 * <p>Invariants. The owner serialises its calls to schedule and cancel, and cancels before it schedules again. A timer
 * leaves its heap before it fires, so {@link #fire} can arrive after a cancel and must check that it is still wanted.
 */
public abstract class Timer {
    private static final AtomicReferenceFieldUpdater<Timer, @Nullable TimerHeap> HEAP =
            AtomicReferenceFieldUpdater.newUpdater(Timer.class, TimerHeap.class, "heap");

    /** The heap that holds this timer, written under that heap's lock. */
    volatile @Nullable TimerHeap heap;

    /** Guarded by the heap's lock. */
    int slot;

    /**
     * Runs on an M, the monitor or a goroutine, with no lock held. Must not block or call user code. It is called again
     * if it throws {@link OutOfMemoryError}.
     */
    protected abstract void fire();

    /** Loads what {@link #fire} will need, so that the cache misses of a batch overlap. The result means nothing. */
    int warm() {
        return 0;
    }

    final void setHeap(@Nullable TimerHeap holder) {
        HEAP.lazySet(this, holder); // Whoever acts on the value takes the lock, or has been woken through a fence.
    }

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
