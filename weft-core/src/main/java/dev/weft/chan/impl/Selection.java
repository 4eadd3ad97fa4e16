package dev.weft.chan.impl;

import dev.weft.chan.Case;
import dev.weft.chan.Selected;
import dev.weft.internal.sched.M;
import dev.weft.internal.sched.Parker;
import dev.weft.internal.sched.Selectable;
import dev.weft.internal.sched.SpinLock;
import dev.weft.internal.sched.WaitReason;
import dev.weft.internal.sched.Waiter;

import org.jspecify.annotations.Nullable;

import java.lang.invoke.VarHandle;
import java.util.Objects;

/**
 * Select. Unlike Go's, it never holds two locks, so it needs no sorting and costs one lock when a case is ready.
 *
 * <p>It looks at all cases without locking, picks uniformly among those that look ready, and attempts that one. If none
 * does, it queues a waiter on each in turn; a case that turns out to be ready makes it abandon the wait and start
 * again. Invariants: a case happens either through an attempt, when no waiter is queued, or through the one claim that
 * the {@link Parker} allows, so exactly one does. {@code otherwise} is taken only if the versions of all the locks show
 * that there was an instant at which nothing was ready.
 */
public final class Selection {
    /** The cases that have no operation. */
    private enum Marker implements Case<Void> {
        OFF,
        OTHERWISE;

        @Override
        public Case<Void> when(boolean enabled) {
            return enabled ? this : OFF;
        }
    }

    private static final int NONE = -1;

    private Selection() {}

    /** The case that is never ready. */
    @SuppressWarnings("unchecked") // It never yields a value.
    static <T> Case<T> off() {
        return (Case<T>) Marker.OFF;
    }

    /** The case that is taken when no other is ready. */
    public static Case<Void> otherwise() {
        return Marker.OTHERWISE;
    }

    /** Selects, and returns a {@link Selected.At}, or if {@code byName} a {@link Selected.First} and so on. */
    public static Object select(Case<?>[] cases, boolean byName) {
        M.checkpoint();
        while (true) {
            int chosen = pick(cases);
            if (chosen == NONE) {
                Object result = await(cases, byName);
                if (result != null) {
                    return result;
                }
                continue;
            }
            Selectable operation = operation(cases[chosen]);
            Object value = operation != null ? operation.attempt() : isQuiet(cases) ? null : Selectable.NOT_READY;
            if (value != Selectable.NOT_READY) {
                return result(chosen, value, byName);
            }
        }
    }

    /** A uniform choice among the cases that look ready; else the {@code otherwise} case; else {@code NONE}. */
    private static int pick(Case<?>[] cases) {
        int otherwise = NONE;
        int chosen = NONE;
        int ready = 0;
        for (int base = 0; base < cases.length; base += Long.SIZE) {
            long mask = 0;
            for (int i = base, end = Math.min(cases.length, base + Long.SIZE); i < end; i++) {
                if (!(cases[i] instanceof Marker)) {
                    mask |= (glance(cases[i]) ? 1L : 0L) << i;
                } else if (cases[i] == Marker.OTHERWISE) {
                    if (otherwise != NONE) {
                        throw new IllegalArgumentException("cases must not hold otherwise() twice");
                    }
                    otherwise = i;
                }
            }
            // Reservoir sampling, 64 cases at a time.
            int here = Long.bitCount(mask);
            ready += here;
            int rank = here == 0 || ready == 1 ? 0 : M.choose(ready);
            if (rank < here) {
                chosen = base + Long.numberOfTrailingZeros(Long.expand(1L << rank, mask)); // No branch to mispredict.
            }
        }
        return chosen != NONE ? chosen : otherwise;
    }

    /** Names the commonest classes, since a call through the interface to one of many costs more than the look. */
    @SuppressWarnings("NullAway") // Only a marker has no operation.
    private static boolean glance(Case<?> each) {
        if (each instanceof Channel<?> channel) {
            return channel.looksReady();
        }
        if (each instanceof Sending sending) {
            return sending.looksReady();
        }
        return each instanceof Signal signal ? signal.looksReady() : operation(each).looksReadyAtAGlance();
    }

    private static boolean isQuiet(Case<?>[] cases) {
        long versions = 0;
        int live = 0;
        boolean ready = false;
        boolean locked = false;
        for (Case<?> each : cases) {
            Selectable operation = operation(each);
            if (operation != null) {
                int version = operation.version();
                locked |= (version & 1) != 0;
                ready |= operation.looksReady();
                versions += version;
                live++;
            }
        }
        if (live < 2) {
            return !ready; // One look was enough.
        }
        VarHandle.acquireFence(); // The looks come before the second reading of the versions.
        for (Case<?> each : cases) {
            Selectable operation = operation(each);
            versions -= operation == null ? 0 : operation.version();
        }
        return !ready && !locked && versions == 0;
    }

    /** Returns null to start again. */
    private static @Nullable Object await(Case<?>[] cases, boolean byName) {
        Parker parker = Parker.current();
        Waiter[] waiters = parker.arm(cases.length);
        int queued = 0;
        int outcome = NONE;
        try {
            while (queued < cases.length && enqueue(cases[queued], waiters[queued])) {
                queued++;
            }
        } catch (OutOfMemoryError e) { // A timer had no room.
            if (parker.abandon()) {
                withdraw(cases, waiters, queued + 1, NONE);
                throw e;
            }
        }
        if (queued == cases.length || !parker.abandon()) {
            outcome = parker.await(WaitReason.SELECT);
        }
        withdraw(cases, waiters, Math.min(queued + 1, cases.length), outcome);
        if (outcome == Parker.INTERRUPTED) {
            throw Parker.interrupted(WaitReason.SELECT);
        }
        if (outcome == NONE) {
            SpinLock.backOff(0); // Two selects can keep finding each other half queued.
            return null;
        }
        Object value = ((Selectable) cases[outcome]).result(waiters[outcome]);
        return value == Selectable.NOT_READY ? null : result(outcome, value, byName);
    }

    private static boolean enqueue(Case<?> each, Waiter waiter) {
        Selectable operation = operation(each);
        return operation == null || operation.enqueue(waiter);
    }

    private static void withdraw(Case<?>[] cases, Waiter[] waiters, int count, int except) {
        for (int i = 0; i < count; i++) {
            Selectable operation = operation(cases[i]);
            if (operation != null && i != except) {
                operation.withdraw(waiters[i]);
            }
        }
    }

    private static @Nullable Selectable operation(Case<?> each) {
        if (each instanceof Channel<?> channel) { // A test for a final class is far cheaper than for an interface.
            return channel;
        }
        if (each instanceof Marker) {
            return null;
        }
        if (Objects.requireNonNull(each, "case") instanceof Selectable operation) {
            return operation;
        }
        throw new IllegalArgumentException("case must be one of Weft's own, not a " + each.getClass().getName());
    }

    private static Object result(int index, @Nullable Object value, boolean byName) {
        if (!byName) {
            return new Selected.At<>(index, value);
        }
        return switch (index) {
            case 0 -> new Selected.First<>(value);
            case 1 -> new Selected.Second<>(value);
            case 2 -> new Selected.Third<>(value);
            case 3 -> new Selected.Fourth<>(value);
            case 4 -> new Selected.Fifth<>(value);
            default -> new Selected.Sixth<>(value);
        };
    }
}
