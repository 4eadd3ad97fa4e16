package dev.weft.sync;

import dev.weft.chan.Case;
import dev.weft.chan.impl.Signal;
import dev.weft.internal.sched.Clock;
import dev.weft.internal.sched.Engine;
import dev.weft.internal.sched.Interruption;
import dev.weft.internal.sched.M;
import dev.weft.internal.sched.Placement;
import dev.weft.sched.Block;
import dev.weft.sched.Call;
import dev.weft.sched.Task;
import dev.weft.sched.impl.TaskGoroutine;

import org.jspecify.annotations.Nullable;

import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A node in the tree of contexts.
 *
 * <p>Invariants. The signal's lock guards {@code cause} and the list of dependants. Whoever sets the cause takes the
 * whole list and tells each entry, so a dependant is told once, or was removed, or was refused. No two locks are held
 * together, and the walk is a loop, so the tree may be of any depth.
 */
sealed class ContextNode extends Dependant implements Context permits CancellableNode {
    static final ContextNode BACKGROUND = new ContextNode(null);

    static {
        Cause.load();
    }

    private final @Nullable ContextNode parent;
    private final Signal done = new Signal();
    private volatile @Nullable Cause cause;
    private @Nullable Dependant dependants;

    /** The deadline that applies, an ancestor's or this node's own. Set before the node is shared. */
    @Nullable Expiry expiry;

    ContextNode(@Nullable ContextNode parent) {
        this.parent = parent;
        expiry = parent == null ? null : parent.expiry;
    }

    /** Joins the parent. Call it once, last in making the node. */
    final void attach() {
        Cause inherited = parent == null ? null : parent.add(this);
        if (inherited != null) {
            finish(inherited);
        } else if (cause != null && parent != null) {
            parent.remove(this); // The deadline passed in the meantime.
        }
    }

    /** Makes this node and all below it done. */
    final void finish(Cause why) {
        Dependant pending = notice(why);
        if (parent != null) {
            parent.remove(this);
        }
        while (pending != null) {
            Dependant told = pending;
            pending = told.next;
            told.next = null;
            told.previous = null;
            for (Dependant more = told.notice(why); more != null; ) {
                Dependant moved = more;
                more = moved.next;
                moved.next = pending;
                pending = moved;
            }
        }
    }

    @Override
    final @Nullable Dependant notice(Cause why) {
        done.acquire();
        boolean first = cause == null;
        Dependant taken = dependants;
        dependants = null;
        if (first) {
            cause = why;
        }
        done.release();
        if (expiry != null && expiry.owner == this) {
            expiry.cancel();
        }
        done.fire();
        return taken;
    }

    /** Adds a dependant, or returns the cause if the context is done. */
    final @Nullable Cause add(Dependant dependant) {
        if (parent == null) {
            return null; // The root is never done, and all threads would fight over its lock.
        }
        done.acquire();
        Cause already = cause;
        if (already == null) {
            dependant.next = dependants;
            if (dependants != null) {
                dependants.previous = dependant;
            }
            dependants = dependant;
        }
        done.release();
        return already;
    }

    /** Returns false if the dependant has been or will be told, or is not in the list. */
    final boolean remove(Dependant dependant) {
        if (parent == null || cause != null) {
            return parent == null;
        }
        done.acquire();
        boolean listed = cause == null && (dependant.previous != null || dependants == dependant);
        if (listed) {
            if (dependant.previous == null) {
                dependants = dependant.next;
            } else {
                dependant.previous.next = dependant.next;
            }
            if (dependant.next != null) {
                dependant.next.previous = dependant.previous;
            }
            dependant.previous = null;
            dependant.next = null;
        }
        done.release();
        return listed;
    }

    @Override
    public final Cancellable withCancel() {
        M.checkpoint();
        var child = new CancellableNode(this);
        child.attach();
        return child;
    }

    @Override
    public final Cancellable withTimeout(Duration timeout) {
        return expiring(Clock.nanos(timeout, "timeout"), null);
    }

    @Override
    public final Cancellable withDeadline(Instant deadline) {
        Objects.requireNonNull(deadline, "deadline");
        return expiring(Clock.nanos(Engine.current().now().until(deadline), "deadline"), deadline);
    }

    private Cancellable expiring(long nanos, @Nullable Instant instant) {
        M.checkpoint();
        var child = new CancellableNode(this);
        Expiry.impose(child, nanos, instant);
        child.attach();
        if (nanos <= 0) {
            child.finish(Cause.deadline());
        }
        return child;
    }

    @Override
    public final Optional<Instant> deadline() {
        return Optional.ofNullable(expiry).map(Expiry::instant);
    }

    @Override
    public final Case<Void> done() {
        return done;
    }

    @Override
    public final boolean isDone() {
        return reason() != null;
    }

    @Override
    public final void throwIfDone() {
        CancellationException why = cause();
        if (why != null) {
            throw why;
        }
    }

    @Override
    public final @Nullable CancellationException cause() {
        Cause why = reason();
        return why == null ? null : why.exception();
    }

    /** Whoever has seen a cause must find {@link #done} ready, though the canceller may not have got that far. */
    private @Nullable Cause reason() {
        M.checkpoint();
        Cause why = cause;
        if (why != null && !done.looksReady()) {
            done.fire();
        }
        return why;
    }

    @Override
    public final Registration onDone(Task task) {
        var callback = new Callback(new TaskGoroutine(null, task));
        M.checkpoint();
        Cause already = add(callback);
        if (already != null) {
            callback.notice(already);
        }
        return callback;
    }

    @Override
    public final <X extends Exception> void run(Block<X> block) throws X {
        Objects.requireNonNull(block, "block");
        this.<Boolean, X>call(() -> {
            block.run();
            return true;
        });
    }

    @Override
    public final <T extends @Nullable Object, X extends Exception> T call(Call<T, X> block) throws X {
        Objects.requireNonNull(block, "block");
        throwIfDone();
        return obey(block);
    }

    /** Runs the block even if the context is done, interrupted from the start. */
    final <T extends @Nullable Object, X extends Exception> T obey(Call<T, X> block) throws X {
        var scope = new Scope();
        Cause already = add(scope);
        try {
            if (already != null) {
                scope.notice(already);
            }
            return block.call();
        } catch (Exception e) {
            if (cause == null || !Interruption.explains(e)) {
                throw e;
            }
        } finally {
            scope.interruption.exit();
            remove(scope);
        }
        throw Objects.requireNonNull(cause).exception();
    }

    private static final class Scope extends Dependant {
        final Interruption interruption = Interruption.enter();

        @Override
        @Nullable Dependant notice(Cause cause) {
            interruption.fire();
            return null;
        }
    }

    private final class Callback extends Dependant implements Registration {
        private final Engine engine = Engine.current();
        private final TaskGoroutine goroutine;
        private final AtomicBoolean stopped = new AtomicBoolean();

        Callback(TaskGoroutine goroutine) {
            this.goroutine = goroutine;
        }

        @Override
        @Nullable Dependant notice(Cause cause) {
            engine.spawnCallback(goroutine, Placement.LAST);
            return null;
        }

        @Override
        public boolean stop() {
            M.checkpoint();
            return remove(this) && !stopped.getAndSet(true); // The root keeps no list that could tell.
        }
    }
}
