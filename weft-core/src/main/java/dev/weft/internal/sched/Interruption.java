package dev.weft.internal.sched;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.ClosedByInterruptException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;

/**
 * A stretch of one thread's work that another thread may interrupt, without the interrupt outliving it.
 *
 * <p>Invariants. One compare-and-set decides between {@link #fire} and {@link #exit}; if firing wins, exit waits until
 * the interrupt has landed. Scopes on a thread nest, and the outermost one's monitor guards its two counts. Leaving a
 * fired scope clears the flag only if no enclosing scope has fired and no other interrupt was pending.
 */
public final class Interruption {
    private static final AtomicIntegerFieldUpdater<Interruption> STATE =
            AtomicIntegerFieldUpdater.newUpdater(Interruption.class, "state");
    private static final int OPEN = 0;
    private static final int FIRED = 1;
    private static final int EXITED = 2;
    private static final int MAX_CAUSES = 32;

    private final Thread thread = Thread.currentThread();
    private final Parker parker = Parker.current();
    private final @Nullable Interruption outer = parker.interruption;
    private final Interruption root = outer == null ? this : outer.root;
    private volatile int state;
    private int firedScopes;
    private boolean foreignInterrupt;

    private Interruption() {}

    /** Opens a scope on the calling thread, which must later call {@link #exit}. */
    public static Interruption enter() {
        var scope = new Interruption();
        scope.parker.interruption = scope;
        return scope;
    }

    /** Interrupts the thread if it is still inside. May block, so Ms and the monitor never call it. */
    public void fire() {
        if (state != OPEN) {
            return;
        }
        synchronized (root) {
            if (STATE.compareAndSet(this, OPEN, FIRED)) {
                if (root.firedScopes++ == 0) {
                    root.foreignInterrupt = thread.isInterrupted();
                }
                thread.interrupt();
            }
        }
    }

    /** Leaves the scope. */
    public void exit() {
        parker.interruption = outer;
        if (STATE.compareAndSet(this, OPEN, EXITED)) {
            return;
        }
        synchronized (root) {
            boolean closing = parker instanceof Strand strand && strand.engine.closing;
            if (--root.firedScopes > 0 || root.foreignInterrupt || closing) {
                thread.interrupt();
            } else {
                Thread.interrupted();
            }
        }
    }

    /** Whether an exception that the calling thread has just caught is how an interrupt shows itself. */
    public static boolean explains(Throwable thrown) {
        boolean flagged = Thread.currentThread().isInterrupted();
        Throwable cause = thrown;
        for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++) {
            if (cause instanceof CancellationException
                    || cause instanceof InterruptedException
                    || cause instanceof InterruptedIOException
                    || cause instanceof ClosedByInterruptException
                    || (flagged && cause instanceof IOException)) {
                return true;
            }
            cause = cause.getCause();
        }
        return false;
    }
}
