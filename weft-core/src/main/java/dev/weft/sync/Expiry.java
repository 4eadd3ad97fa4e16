package dev.weft.sync;

import dev.weft.internal.sched.Clock;
import dev.weft.internal.sched.Engine;
import dev.weft.internal.sched.G;
import dev.weft.internal.sched.Placement;
import dev.weft.internal.sched.Timer;

import org.jspecify.annotations.Nullable;

import java.time.Instant;
import java.util.concurrent.atomic.AtomicReference;

/** The timer of a context's deadline. Cancelling interrupts threads, which can block, so it starts a goroutine. */
final class Expiry extends Timer {
    final ContextNode owner;
    private final Engine engine;
    private final long deadline;
    private final AtomicReference<@Nullable Instant> instant;

    private Expiry(ContextNode owner, Engine engine, long deadline, @Nullable Instant instant) {
        this.owner = owner;
        this.engine = engine;
        this.deadline = deadline;
        this.instant = new AtomicReference<>(instant);
    }

    /** Gives a new node a deadline, unless it inherits an earlier one. A deadline that has passed is the caller's. */
    static void impose(ContextNode node, long nanos, @Nullable Instant instant) {
        Engine engine = Engine.current();
        long deadline = Clock.after(engine.nanoTime(), nanos);
        Expiry inherited = node.expiry;
        if (deadline == Clock.NEVER
                || (inherited != null && inherited.engine == engine && inherited.deadline <= deadline)) {
            return;
        }
        var expiry = new Expiry(node, engine, deadline, instant);
        node.expiry = expiry;
        if (nanos > 0) {
            engine.timers.schedule(expiry, deadline);
        }
    }

    /** Worked out when first asked for, which spares most contexts a reading of the wall clock. */
    @SuppressWarnings("NullAway") // The update never yields null.
    Instant instant() {
        return instant.updateAndGet(
                known -> known != null ? known : engine.now().plusNanos(deadline - engine.nanoTime()));
    }

    @Override
    protected void fire() {
        Cause why = Cause.deadline(); // Made here, since a timer that lacks memory fires again.
        engine.spawnCallback(
                new G() {
                    @Override
                    protected void run() {
                        owner.finish(why);
                    }
                },
                Placement.URGENT);
    }
}
