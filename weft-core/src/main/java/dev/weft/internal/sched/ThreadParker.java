package dev.weft.internal.sched;

import dev.weft.internal.jdk.Jdk;

import java.util.concurrent.locks.LockSupport;

/** The parker of a thread that is not a goroutine. Only that thread touches the fields. */
final class ThreadParker extends Parker {
    private static final ThreadLocal<ThreadParker> CURRENT = new ThreadLocal<>();

    /** About what it costs to put an OS thread to sleep and wake it again. */
    private static final long SPIN_NANOS = 20_000;

    private static final int MAX_SKIPS = 64;

    private final Thread thread = Thread.currentThread();
    private int penalty;
    private int skips;

    static ThreadParker ofCurrentThread() {
        ThreadParker parker = CURRENT.get();
        if (parker == null) {
            parker = new ThreadParker();
            CURRENT.set(parker);
        }
        return parker;
    }

    @Override
    public void wake(Placement placement) {
        LockSupport.unpark(thread);
    }

    @Override
    public long nanoTime() {
        return Clock.nanoTime();
    }

    /** A platform thread spins first, for as long as that has been paying off: an answer often takes microseconds. */
    @Override
    void note(WaitReason reason) {
        if (reason == WaitReason.NONE || reason == WaitReason.SLEEP || thread.isVirtual() || !SpinLock.MULTICORE) {
            return;
        }
        if (skips > 0) {
            skips--;
            return;
        }
        long end = Clock.nanoTime() + SPIN_NANOS;
        while (isWaiting() && Clock.nanoTime() < end) {
            Thread.onSpinWait();
        }
        penalty = isWaiting() ? Math.min(MAX_SKIPS, 2 * penalty + 1) : 0;
        skips = penalty / 2;
    }

    @Override
    boolean parkUntil(long deadline) {
        long left = deadline - Clock.nanoTime();
        try {
            LockSupport.parkNanos(left);
        } catch (StackOverflowError e) {
            Jdk.parkPinned(Math.max(1, left));
        }
        return left <= 0;
    }
}
