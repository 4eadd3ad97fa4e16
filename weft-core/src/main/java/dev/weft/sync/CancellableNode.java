package dev.weft.sync;

import dev.weft.internal.sched.M;

import java.util.Objects;

/** A context that its holder can cancel. */
final class CancellableNode extends ContextNode implements Context.Cancellable {
    CancellableNode(ContextNode parent) {
        super(parent);
    }

    @Override
    public void cancel() {
        M.checkpoint();
        finish(Cause.cancelled(null));
    }

    @Override
    public void cancel(Throwable reason) {
        Objects.requireNonNull(reason, "reason");
        M.checkpoint();
        finish(Cause.cancelled(reason));
    }

    @Override
    public void close() {
        cancel();
    }
}
