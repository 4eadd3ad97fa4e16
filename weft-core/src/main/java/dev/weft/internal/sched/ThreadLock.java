package dev.weft.internal.sched;

import dev.weft.internal.jdk.Jdk;

import org.jspecify.annotations.Nullable;

import java.lang.invoke.VarHandle;
import java.util.concurrent.locks.LockSupport;

/**
 * Ties a goroutine and an M to each other, as Go's {@code LockOSThread} does.
 *
 * <p>Invariants. {@code strand.lockedTo == m} exactly when {@code m.reserved == strand}, and only the goroutine changes
 * either, while mounted on that M. While the goroutine is away the M holds no P. Another M that takes the strand from a
 * queue does not run it, but passes on its own P and calls the M; a call is never lost, because the M clears the flag
 * before it looks at the thread.
 */
public final class ThreadLock {
    private final @Nullable Strand strand;
    private final Thread owner = Thread.currentThread();
    private boolean outermost;

    private ThreadLock(@Nullable Strand strand) {
        this.strand = strand;
    }

    /** Locks the caller to its OS thread. A platform thread always is. */
    public static ThreadLock acquire() {
        M.checkpoint();
        var lock = new ThreadLock(Strand.currentOrNull());
        Strand strand = lock.strand;
        M m = M.current();
        if (strand == null) {
            if (lock.owner.isVirtual()) {
                throw new IllegalStateException("Only a goroutine or a platform thread can lock its OS thread");
            }
        } else if (strand.lockedTo == null && m != null && m.engine.director == null) {
            strand.lockedTo = m;
            m.reserved = strand;
            lock.outermost = true;
            awaitStragglers(strand, m);
        }
        return lock;
    }

    /**
     * Another M may have taken a stale entry for the strand and found it unlocked, and would mount it at its next wait.
     * That M writes {@code current}, fences and reads {@code lockedTo}; this does the reverse, and waits it out.
     */
    private static void awaitStragglers(Strand strand, M own) {
        VarHandle.fullFence();
        for (M other : own.engine.threads.snapshot()) {
            while (other != own && other.current == strand) {
                Jdk.yieldCarrier();
                VarHandle.acquireFence(); // Has the field read again.
            }
        }
    }

    /** Ends the lock; only the outermost of nested locks frees the thread. */
    public void release() {
        if (Thread.currentThread() != owner) {
            throw new WrongThreadException("A thread lock must be closed by the goroutine that took it");
        }
        if (outermost && strand != null && strand.lockedTo != null) {
            outermost = false;
            free(strand, strand.lockedTo);
        }
    }

    /** The goroutine has ended with the lock held, so its M ends too. */
    static void abandon(Strand strand, M m) {
        m.tainted = true;
        free(strand, m);
    }

    private static void free(Strand strand, M m) {
        m.reserved = null;
        strand.lockedTo = null;
    }

    /** Called by an M that has found a locked strand runnable. Returns false if it should run the strand. */
    static boolean passTo(Strand strand, M from) {
        M owner = strand.lockedTo;
        if (owner == null || owner == from) {
            return false;
        }
        if (owner.current != strand) { // Otherwise it is about to give up a P, and hears the call after that.
            from.engine.pool.transfer(from, owner);
            from.pushed();
        }
        call(owner);
        return true;
    }

    /** Has the M look at its goroutine, with or without a P. */
    static void call(M owner) {
        owner.bed.called = true;
        LockSupport.unpark(owner);
    }

    /** Gives up the P until the M's goroutine can run. */
    static Work awaitTurn(M m, Strand strand) {
        m.engine.detach(m);
        m.current = null;
        while (!m.bed.called) {
            Thread.interrupted(); // An interrupt would turn the sleep into a spin.
            LockSupport.park();
        }
        m.bed.called = false;
        m.requests.take(m.p == null ? 0 : Requests.GIVE_WAY & ~Requests.DIRECTED);
        return strand;
    }
}
