package dev.weft.chan.impl;

import dev.weft.chan.RecvChan;
import dev.weft.internal.sched.M;
import dev.weft.internal.sched.Parker;
import dev.weft.internal.sched.Selectable;
import dev.weft.internal.sched.WaitQueue;
import dev.weft.internal.sched.WaitReason;
import dev.weft.internal.sched.Waiter;

import org.jspecify.annotations.Nullable;

import java.util.Collection;
import java.util.Objects;

/** The ways of receiving, all built on the one operation that {@code select} uses too. */
public abstract class Receiving<T> extends WaitQueue implements RecvChan<T>, SelectCase<T> {
    protected Receiving() {}

    /** How many values could be received now without waiting, as a hint. */
    protected abstract int available();

    @Override
    @SuppressWarnings("unchecked")
    public final @Nullable T recv() {
        M.checkpoint();
        Object value;
        // The wait is in this method because each frame at a park is copied, and costs a mispredicted return.
        while ((value = attempt()) == Selectable.NOT_READY) {
            Parker parker = Parker.current();
            Waiter waiter = parker.arm();
            if (enqueue(waiter)) {
                parker.awaitOrThrow(this, waiter, WaitReason.CHAN_RECEIVE);
                return (T) result(waiter);
            }
        }
        return (T) value;
    }

    @Override
    @SuppressWarnings("unchecked")
    public final @Nullable T tryRecv() {
        M.checkpoint();
        Object value = attempt();
        return value == Selectable.NOT_READY ? null : (T) value;
    }

    @Override
    public final int drainTo(Collection<? super T> target, int limit) {
        Objects.requireNonNull(target, "target");
        if (limit < 0) {
            throw new IllegalArgumentException("limit must not be negative: " + limit);
        }
        int moved = 0;
        for (int most = Math.min(limit, Math.max(1, available())); moved < most; moved++) {
            T value = moved > 0 && isDrained() ? null : tryRecv();
            if (value == null) {
                break;
            }
            target.add(value);
        }
        return moved;
    }
}
