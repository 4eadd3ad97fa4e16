package dev.weft.sync;

import dev.weft.internal.sched.G;
import dev.weft.internal.sched.Parker;
import dev.weft.internal.sched.Placement;
import dev.weft.internal.sched.WaitQueue;
import dev.weft.internal.sched.WaitReason;
import dev.weft.internal.sched.Waiter;

import org.jspecify.annotations.Nullable;

import java.util.LinkedList;
import java.util.Queue;

/**
 * The places of a {@link Group} with a limit.
 *
 * <p>Invariants, under the lock. Threads wait and goroutines are deferred only while no place is free. A freed place
 * passes straight to one of them, to each kind in turn.
 */
final class Limiter extends WaitQueue {
    @SuppressWarnings("JdkObsolete") // An ArrayDeque that has no memory to grow forgets all that it holds.
    private final Queue<G> deferred = new LinkedList<>();

    private int free;
    private boolean waitersTurn;

    Limiter(int places) {
        free = places;
    }

    /** Takes a free place. If there is none, {@code orDefer} is kept for {@link #leave} to return. */
    boolean tryTake(@Nullable G orDefer) {
        acquire();
        try {
            if (free > 0) {
                free--;
                return true;
            }
            if (orDefer != null) {
                deferred.add(orDefer);
            }
            return false;
        } finally {
            release();
        }
    }

    /** Waits for a place, or throws if interrupted. */
    void take() {
        Parker parker = Parker.current();
        Waiter waiter = parker.arm();
        acquire();
        boolean waits = free == 0;
        if (waits) {
            add(waiter);
        } else {
            free--;
        }
        release();
        if (waits) {
            parker.awaitOrThrow(this, waiter, WaitReason.GROUP_LIMIT);
        }
    }

    /** Gives up a place. Returns the deferred goroutine that has it now, which the caller must start. */
    @Nullable G leave() {
        acquire();
        waitersTurn = !waitersTurn;
        Parker waiter = waitersTurn || deferred.isEmpty() ? claimFirst(null) : null;
        G next = waiter == null ? deferred.poll() : null;
        if (waiter == null && next == null) {
            free++;
        }
        release();
        if (waiter != null) {
            waiter.wake(Placement.BATCHED);
        }
        return next;
    }
}
