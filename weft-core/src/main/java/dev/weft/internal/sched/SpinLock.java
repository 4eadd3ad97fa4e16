package dev.weft.internal.sched;

import dev.weft.internal.jdk.Jdk;

import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;

/**
 * The lock of the runtime's short critical sections: one compare-and-set to take, one store to release.
 *
 * <p>Invariants. A holder never parks, yields, enters a monitor or calls user code, so it stays on its OS thread and Ms
 * may share these locks with goroutines. A waiter holds up its M and P. The word is odd while held and counts up, so
 * that two equal even readings prove that nothing changed in between.
 *
 * <p>Lock order: a channel, gate, event or group first; then a timer heap; then a shared queue, the registry or the
 * idle pool, which are leaves. No two locks of one rank are ever held together, not even by {@code select}.
 */
public class SpinLock {
    private static final AtomicIntegerFieldUpdater<SpinLock> WORD =
            AtomicIntegerFieldUpdater.newUpdater(SpinLock.class, "word");
    private static final int SPINS_BEFORE_YIELD = 12;

    static final int CORES = Runtime.getRuntime().availableProcessors();

    /** Whether another core can make progress while this one spins. */
    public static final boolean MULTICORE = CORES > 1;

    private volatile int word;

    /** A free lock. */
    public SpinLock() {}

    /** Takes the lock. */
    public final void acquire() {
        if (!tryAcquire()) {
            contend();
        }
    }

    /** Releases the lock. */
    public final void release() {
        WORD.lazySet(this, word + 1); // Pairs with the next holder's compare-and-set.
    }

    /** A number that is odd while the lock is held and differs after it has been. */
    public final int version() {
        return word;
    }

    /**
     * Waits until whoever held the lock at this {@link #version} has let go. A release is no full fence, so the
     * holder's call may have returned while others see the lock held and none of its writes.
     */
    protected final void outwait(int version) {
        for (int attempt = 0; word == version; attempt++) {
            pause(attempt);
        }
    }

    /** Whether contention here means that goroutines on different Ps are fighting. See {@link Crowding}. */
    protected boolean isFoughtOver() {
        return false;
    }

    private boolean tryAcquire() {
        int seen = word;
        return (seen & 1) == 0 && WORD.compareAndSet(this, seen, seen + 1);
    }

    private void contend() {
        if (isFoughtOver()) {
            Crowding.collided();
        }
        for (int attempt = 0; !tryAcquire(); attempt++) {
            pause(attempt);
        }
    }

    private static void pause(int attempt) {
        if (MULTICORE && attempt < SPINS_BEFORE_YIELD) {
            backOff(attempt);
        } else {
            Jdk.yieldCarrier(); // The OS has probably taken the holder off its core.
        }
    }

    /** Spins for longer on each attempt, up to about a microsecond. */
    public static void backOff(int attempt) {
        for (int i = 2 << Math.min(attempt, 4); i > 0; i--) {
            Thread.onSpinWait();
        }
    }
}
