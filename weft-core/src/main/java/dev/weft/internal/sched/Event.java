package dev.weft.internal.sched;

import org.jspecify.annotations.Nullable;

/**
 * Something that happens once, and that any number of threads can wait for.
 *
 * <p>Invariant: {@code happened} is set under the lock, and nobody queues once it is.
 */
public class Event extends WaitQueue implements Selectable {
    private volatile boolean happened;

    /** An event that has not happened. */
    public Event() {}

    /** Makes it happen, and wakes all waiters. */
    public final void fire() {
        acquire();
        happened = true;
        boolean awaited = first() != null;
        release();
        if (awaited) {
            wakeAll(null);
        }
    }

    @Override
    public final boolean looksReady() {
        return happened;
    }

    /** Waits until it has happened, or throws if interrupted. */
    public final void await(WaitReason reason) {
        if (!happened) {
            Parker parker = Parker.current();
            Waiter waiter = parker.arm();
            if (enqueue(waiter)) {
                parker.awaitOrThrow(this, waiter, reason);
            }
        }
    }

    /** Waits until it has happened, and says whether it has; false once the deadline has passed. */
    public final boolean await(WaitReason reason, long nanos) {
        Parker parker = Parker.current();
        Waiter waiter = parker.arm();
        int outcome = enqueue(waiter) ? parker.await(reason, Clock.after(parker.nanoTime(), nanos)) : 0;
        if (outcome < 0) {
            withdraw(waiter);
        }
        if (outcome == Parker.INTERRUPTED) {
            throw Parker.interrupted(reason);
        }
        return outcome >= 0;
    }

    @Override
    public final @Nullable Object attempt() {
        return happened ? null : Selectable.NOT_READY;
    }

    @Override
    public final boolean enqueue(Waiter waiter) {
        acquire();
        boolean waits = !happened;
        if (waits) {
            add(waiter);
        }
        release();
        return waits;
    }

    @Override
    public final @Nullable Object result(Waiter claimed) {
        return null;
    }
}
