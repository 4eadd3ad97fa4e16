package dev.weft.sync;

import dev.weft.internal.sched.Engine;
import dev.weft.internal.sched.G;
import dev.weft.internal.sched.Headroom;
import dev.weft.internal.sched.Placement;

import java.util.concurrent.CompletableFuture;

/**
 * A call on a future that needs memory, and that nobody would make again if it failed. With the heap full a goroutine
 * takes it over, so that the caller, who may be the one to free memory, can go on.
 *
 * <p>Invariant: an errand is made while its maker can still be refused, and is performed at most once.
 */
abstract class Errand extends G {
    private static volatile boolean rehearsed;

    /** Taken now, since the default scheduler cannot start once the heap is full. */
    private final Engine engine = Engine.current();

    Errand() {
        if (!rehearsed) {
            rehearse();
        }
    }

    /** A future with two dependants links a call after taking one off its list, and a full heap would lose that one. */
    private static void rehearse() {
        var future = new CompletableFuture<Boolean>();
        var _ = future.copy();
        var _ = future.copy();
        future.complete(true);
        rehearsed = true;
    }

    /** Makes the call. Must be harmless to repeat. */
    abstract void attempt();

    final void perform() {
        if (!hadMemory()) {
            engine.spawnCallback(this, Placement.LAST);
        }
    }

    @Override
    protected final void run() {
        do {
            Headroom.await(); // A future drops the dependant that it was telling when memory ran out.
        } while (!hadMemory());
    }

    private boolean hadMemory() {
        try {
            attempt();
            return true;
        } catch (OutOfMemoryError e) {
            return false;
        }
    }
}
