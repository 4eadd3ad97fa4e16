package dev.weft.sync;

import dev.weft.internal.sched.Clock;
import dev.weft.internal.sched.Engine;
import dev.weft.internal.sched.M;
import dev.weft.internal.sched.Parker;
import dev.weft.internal.sched.Placement;
import dev.weft.internal.sched.WaitQueue;
import dev.weft.internal.sched.WaitReason;
import dev.weft.internal.sched.Waiter;

import java.time.Duration;
import java.util.Date;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;

/**
 * A condition of a {@link GateLock}.
 *
 * <p>Invariants. A waiter is queued before it unlocks, so a signal given under the lock cannot miss it. A signal goes
 * to a waiter that then returns normally, never to one that has been interrupted or has timed out. {@code arrivals},
 * under the spin lock, is at least the number of waiters, and bounds {@code signalAll} while woken waiters queue again.
 */
@SuppressWarnings("WaitNotInLoop") // The loop is the caller's.
final class Cond implements Condition {
    private final GateLock lock;
    private int arrivals;
    private final WaitQueue queue =
            new WaitQueue() {
                @Override
                protected void withdrawn(Waiter waiter) {
                    arrivals--;
                }
            };

    Cond(GateLock lock) {
        this.lock = lock;
    }

    @Override
    public void await() throws InterruptedException {
        awaitWithin(Clock.NEVER);
    }

    @Override
    public void awaitUninterruptibly() {
        pause(false, Clock.NEVER);
    }

    @Override
    public long awaitNanos(long nanos) throws InterruptedException {
        Parker parker = Parker.current();
        long start = parker.nanoTime();
        awaitWithin(nanos);
        return Math.max(0, nanos) - (parker.nanoTime() - start);
    }

    @Override
    public boolean await(long time, TimeUnit unit) throws InterruptedException {
        return awaitWithin(unit.toNanos(time));
    }

    @Override
    public boolean awaitUntil(Date deadline) throws InterruptedException {
        return awaitWithin(Clock.nanos(Duration.between(Engine.current().now(), deadline.toInstant()), "deadline"));
    }

    @Override
    public void signal() {
        M.checkpoint();
        signalOne(Placement.BATCHED);
    }

    @Override
    public void signalAll() {
        M.checkpoint();
        queue.acquire();
        int waiting = arrivals;
        queue.release();
        while (waiting-- > 0 && signalOne(Placement.LAST)) {}
    }

    private boolean signalOne(Placement placement) {
        queue.acquire();
        Parker parker = queue.claimFirst(null);
        arrivals = queue.first() == null ? 0 : arrivals - 1;
        queue.release();
        if (parker != null) {
            parker.wake(placement);
        }
        return parker != null;
    }

    private boolean awaitWithin(long nanos) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        return GateLock.succeeded(pause(true, nanos));
    }

    private int pause(boolean interruptible, long nanos) {
        M.checkpoint();
        if (!lock.isHeld()) {
            throw new IllegalMonitorStateException("The lock is not held");
        }
        Parker parker = Parker.current();
        long deadline = nanos == Clock.NEVER ? Clock.NEVER : Clock.after(parker.nanoTime(), nanos);
        Waiter waiter = parker.arm();
        queue.acquire();
        queue.add(waiter);
        arrivals++;
        queue.release();
        lock.unlock();
        int outcome = 0;
        try {
            if (interruptible) {
                outcome = parker.await(WaitReason.CONDITION, deadline);
            } else {
                parker.awaitUninterruptibly(WaitReason.CONDITION);
            }
            return outcome;
        } finally {
            if (outcome < 0 || parker.abandon()) {
                queue.withdraw(waiter);
            }
            lock.lock();
        }
    }
}
