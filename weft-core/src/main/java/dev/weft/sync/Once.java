package dev.weft.sync;

import dev.weft.internal.sched.Event;
import dev.weft.internal.sched.M;
import dev.weft.internal.sched.WaitReason;
import dev.weft.sched.Block;

import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicLong;

/** Runs one block, once. */
public final class Once {
    private final Event finished = new Event();

    /** The id of the thread that won the right to run, or zero. */
    private final AtomicLong runner = new AtomicLong();

    /** A once whose block has not run. */
    public Once() {}

    /**
     * Runs the block in the caller if this is the first call, and otherwise waits until the first block has ended. A
     * block that throws has still run, and only its own caller gets the exception.
     *
     * @throws CancellationException if interrupted while waiting
     * @throws IllegalStateException if called from the running block, which could never end
     */
    public <X extends Exception> void run(Block<X> block) throws X {
        Objects.requireNonNull(block, "block");
        M.checkpoint();
        if (finished.looksReady()) {
            return;
        }
        long self = Thread.currentThread().threadId();
        long winner = runner.compareAndExchange(0, self);
        if (winner == self) {
            throw new IllegalStateException("Once.run was called from its own block");
        }
        if (winner != 0) {
            finished.await(WaitReason.ONCE);
            return;
        }
        try {
            block.run();
        } finally {
            finished.fire();
        }
    }
}
