package dev.weft.sync;

import dev.weft.internal.jdk.Jdk;
import dev.weft.internal.sched.Engine;
import dev.weft.internal.sched.Failure;
import dev.weft.internal.sched.G;
import dev.weft.internal.sched.M;
import dev.weft.internal.sched.WaitReason;
import dev.weft.sched.Task;

import org.jspecify.annotations.Nullable;

import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Waits for a number of tasks to end. It can be used again once {@link #await} has returned or thrown a failure. Unlike
 * a {@link Group}, it cancels nothing.
 */
public final class WaitGroup {
    // Invariants. The count includes every goroutine from go that has not ended. It may also include some that have,
    // but only while another from this group is running in their place, so it reaches zero at the right moment.
    // A failure is recorded before its goroutine is counted off.

    private final Tally tally = new Tally();
    private final AtomicInteger awaiting = new AtomicInteger();
    private final FirstFailure failure = new FirstFailure();
    private volatile boolean failureThrown;

    /** A group with a count of zero. */
    public WaitGroup() {
        Jdk.require();
    }

    /** Starts the task as a goroutine, and counts it until it ends. */
    public void go(Task task) {
        var member = new Member(this, Objects.requireNonNull(task, "task"));
        M.checkpoint();
        begin(tally.increment());
        try {
            Engine.start(member);
        } catch (Throwable t) {
            tally.add(-1);
            throw t;
        }
    }

    /**
     * Changes the count.
     *
     * @throws IllegalStateException if that would make it negative; it is left as it was
     */
    public void add(int delta) {
        M.checkpoint();
        long before = tally.add(delta);
        if (before < 0) {
            throw negative();
        }
        begin(before);
    }

    /** Takes one from the count, as {@code add(-1)} does. */
    public void done() {
        add(-1);
    }

    /**
     * Waits until the count is zero. Then throws the first failure of a task started with {@link #go}, with up to 16
     * others suppressed, and a checked one inside a {@link java.util.concurrent.CompletionException}. A failure while
     * nobody waits also goes to the uncaught-exception handler at once.
     *
     * @throws CancellationException if interrupted while waiting
     */
    public void await() {
        M.checkpoint();
        awaiting.incrementAndGet();
        try {
            tally.await(WaitReason.WAIT_GROUP);
        } finally {
            awaiting.decrementAndGet();
        }
        Failure first = failure.get();
        if (first != null) {
            failureThrown = true;
            throw first.rethrow();
        }
    }

    /** A new round starts clean if the last one's failure has been thrown. */
    private void begin(long countBefore) {
        if (countBefore == 0 && failureThrown) {
            failureThrown = false;
            failure.clear();
        }
    }

    private static IllegalStateException negative() {
        return new IllegalStateException("The count of a WaitGroup must not fall below zero");
    }

    private static final class Member extends G {
        private final WaitGroup group;
        private final Task task;

        /** This goroutine, and those before it on its thread whose ends have yet to be counted. */
        private int owed = 1;

        Member(WaitGroup group, Task task) {
            super(null);
            this.group = group;
            this.task = task;
        }

        @Override
        protected void run() throws Exception {
            task.run();
        }

        @Override
        protected void ended(@Nullable Throwable thrown) {
            if (thrown == null) {
                return;
            }
            boolean unattended = group.awaiting.get() == 0;
            Failure own = unattended ? Failure.known(thrown) : failure(thrown);
            group.failure.record(own);
            if (unattended) {
                super.ended(thrown);
            }
        }

        /** Passing the debt on saves the starter and the finishers a fight over the count for each goroutine. */
        @Override
        protected void succeededBy(@Nullable G next) {
            if (next instanceof Member sibling && sibling.group == group && owed < Integer.MAX_VALUE) {
                sibling.owed += owed;
            } else if (group.tally.add(-owed) < 0) {
                group.tally.add(-group.tally.count());
                super.ended(negative());
            }
        }
    }
}
