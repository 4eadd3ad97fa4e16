package dev.weft.internal.sched;

import dev.weft.internal.jdk.Jdk;

import org.jspecify.annotations.Nullable;

/**
 * A lock and the first-in, first-out list of waiters that it guards.
 *
 * <p>Invariants. List methods need the lock, except that {@link #first()} may be read without it as a hint. The first
 * waiter's {@code previous} is the last waiter, so a waiter is queued exactly when its {@code previous} is set.
 */
public class WaitQueue extends SpinLock {
    private @Nullable Waiter first;

    /** The low byte of the id of the OS thread that was here last. A hint, so races do not matter. */
    private byte lastCarrier;

    static {
        Preload.ensure(); // Platform threads can use channels and locks with no scheduler open.
    }

    /** An empty queue. */
    public WaitQueue() {}

    @Override
    protected final boolean isFoughtOver() {
        return true;
    }

    /** Tells {@link Crowding} if this object has come from another core's cache. */
    protected final void touch() {
        byte carrier = (byte) Jdk.carrier().threadId();
        if (MULTICORE && carrier != lastCarrier) {
            boolean used = lastCarrier != 0;
            lastCarrier = carrier;
            if (used) {
                Crowding.bounced();
            }
        }
    }

    /** The longest waiter. */
    public final @Nullable Waiter first() {
        return first;
    }

    /** Queues a waiter last. */
    @SuppressWarnings("NullAway") // A queued waiter has a previous one.
    public final void add(Waiter waiter) {
        Waiter head = first;
        if (head == null) {
            waiter.previous = waiter;
            first = waiter;
        } else {
            Waiter last = head.previous;
            last.next = waiter;
            waiter.previous = last;
            head.previous = waiter;
        }
    }

    /** Unlinks a waiter, if it is queued. */
    @SuppressWarnings("NullAway") // A list with a queued waiter has a first one.
    public final void remove(Waiter waiter) {
        Waiter previous = waiter.previous;
        if (previous == null) {
            return;
        }
        Waiter next = waiter.next;
        if (waiter == first) {
            first = next;
        } else {
            previous.next = next;
        }
        if (next != null) {
            next.previous = previous;
        } else if (first != null) {
            first.previous = previous;
        }
        waiter.previous = null;
        waiter.next = null;
    }

    /** Unlinks and claims the longest waiter whose wait has not ended, giving it {@code value}; returns its parker. */
    public final @Nullable Parker claimFirst(@Nullable Object value) {
        for (Waiter waiter = first; waiter != null; waiter = first) {
            remove(waiter);
            waiter.value = value;
            if (waiter.claim()) {
                return waiter.parker;
            }
        }
        return null;
    }

    /**
     * Claims and wakes the waiters with {@code value} until there are none. Takes the lock for one at a time, so the
     * caller must not hold it, and must have made sure that no more will queue.
     */
    public final void wakeAll(@Nullable Object value) {
        while (true) {
            acquire();
            Parker parker = claimFirst(value);
            boolean last = first == null;
            release();
            if (parker != null) {
                parker.wake(last ? parker.placementAlone() : Placement.LAST);
            }
            if (last) {
                return;
            }
        }
    }

    /** Takes the lock to unlink a waiter whose wait ended some other way, and clears it. */
    public final void withdraw(Waiter waiter) {
        acquire();
        if (waiter.previous != null) {
            remove(waiter);
            withdrawn(waiter);
        }
        release();
        waiter.value = null;
    }

    /** Called with the lock held after {@link #withdraw} has unlinked a waiter. */
    protected void withdrawn(Waiter waiter) {}
}
