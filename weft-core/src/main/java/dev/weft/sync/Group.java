package dev.weft.sync;

import dev.weft.internal.sched.Engine;
import dev.weft.internal.sched.Failure;
import dev.weft.internal.sched.G;
import dev.weft.internal.sched.M;
import dev.weft.internal.sched.Strand;
import dev.weft.internal.sched.WaitReason;
import dev.weft.sched.Call;
import dev.weft.sched.Task;

import org.jspecify.annotations.Nullable;

import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;

/**
 * Goroutines that succeed or fail together, and end before the group's scope does: Go's errgroup.
 *
 * <p>Members run under the group's {@link #context}, which the first failure cancels, and so are interrupted. Every
 * member that was accepted runs, if need be interrupted from the start. A member that ends because of the interrupt is
 * not a failure. Starting a member after {@link #close} throws {@link IllegalStateException}.
 */
public final class Group implements AutoCloseable {
    // Invariants. The tally counts members from before they start, deferred ones too, until after they have recorded
    // their outcome. A starter counts its member and then reads closed; close sets closed and then waits again.

    private final ContextNode context;
    private final @Nullable Limiter limiter;
    private final @Nullable Group enclosing = ofCaller();
    private final Tally members = new Tally();
    private final Cause plainCause = Cause.cancelled(null);
    private final FirstFailure failure = new FirstFailure();
    private volatile boolean cutShort;
    private volatile boolean cancelledOnPurpose;
    private volatile boolean outcomeThrown;
    private volatile boolean closed;

    private Group(Context parent, @Nullable Limiter limiter) {
        M.checkpoint();
        this.limiter = limiter;
        context = new ContextNode((ContextNode) Objects.requireNonNull(parent, "context"));
        context.attach();
    }

    /** A group under the background context, with no limit. */
    public static Group open() {
        return open(Context.background());
    }

    /** A group that is cancelled when {@code context} is done. */
    public static Group open(Context context) {
        return new Group(context, null);
    }

    /** A group in which at most {@code limit} members run at a time. */
    public static Group open(Context context, int limit) {
        if (limit < 1) {
            throw new IllegalArgumentException("limit must be at least 1, not " + limit);
        }
        return new Group(context, new Limiter(limit));
    }

    /**
     * Starts a member. At the limit this waits for a place, except that called from a member it queues the task and
     * returns, so that a recursive crawl cannot deadlock.
     *
     * @throws CancellationException if interrupted while waiting; the task will not run
     */
    public void go(Task task) {
        add(new Member<>(this, Objects.requireNonNull(task, "task"), null, null), true);
    }

    /** Starts a member if the group is below its limit, and says whether it did. */
    public boolean tryGo(Task task) {
        return add(new Member<>(this, Objects.requireNonNull(task, "task"), null, null), false);
    }

    /** As {@link #go}, with a result. A failure is the group's too; cancelling the promise stops only that member. */
    public <T extends @Nullable Object> Promise<T> async(Callable<T> task) {
        var promise = new Promise<T>();
        add(new Member<>(this, null, Objects.requireNonNull(task, "task"), promise), true);
        return promise;
    }

    /** The members' context, which is done after a failure, a cancel or {@link #close}. */
    public Context context() {
        return context;
    }

    /** Cancels the members. That is not a failure. */
    public void cancel() {
        if (!context.isDone()) {
            cancelledOnPurpose = true;
        }
        context.finish(plainCause);
    }

    /**
     * Waits for every member, and throws the first real failure, with up to 16 others suppressed and a checked one
     * inside a {@link CompletionException}. Without one, if the parent context cut a member short, throws its cause.
     *
     * @throws CancellationException also if interrupted while waiting, which leaves the members running
     */
    public void await() {
        M.checkpoint();
        members.await(WaitReason.GROUP);
        throwOutcome();
    }

    /**
     * As {@link #await}, unless that has thrown the outcome already. If interrupted, it cancels the members and still
     * waits, and the flag stays set.
     */
    @Override
    public void close() {
        M.checkpoint();
        boolean interrupted = awaitMembers();
        closed = true;
        interrupted |= awaitMembers();
        context.finish(plainCause);
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        Failure first = failure.get();
        if (outcomeThrown) {
            return;
        }
        if (first != null && first.wasRead()) {
            // It came out of a promise, and may be leaving the try block now; an exception cannot suppress itself.
            outcomeThrown = true;
            throw new CompletionException(first.read());
        }
        try {
            throwOutcome();
        } catch (CancellationException e) {
            throw first != null ? e : Cause.copyOf(e); // The try block may be throwing the shared cause.
        }
    }

    private boolean awaitMembers() {
        boolean interrupted = false;
        while (true) {
            try {
                members.await(WaitReason.GROUP);
                return interrupted;
            } catch (CancellationException e) {
                interrupted |= Thread.interrupted();
                context.finish(Cause.cancelled(e));
            }
        }
    }

    private void throwOutcome() {
        Failure first = failure.get();
        if (first != null) {
            outcomeThrown = true;
            throw first.rethrow();
        }
        if (cutShort && !cancelledOnPurpose) {
            outcomeThrown = true;
            context.throwIfDone();
        }
    }

    private boolean add(Member<?> member, boolean patient) {
        M.checkpoint();
        members.increment();
        boolean placed = false;
        try {
            if (closed && !isCalledFromMember()) {
                throw new IllegalStateException("The group is closed");
            }
            if (limiter != null && !patient) {
                if (!limiter.tryTake(null)) {
                    members.add(-1);
                    return false;
                }
            } else if (limiter != null && isCalledFromMember()) {
                if (!limiter.tryTake(member)) {
                    return true;
                }
            } else if (limiter != null) {
                limiter.take();
            }
            placed = true;
            Engine.start(member);
            return true;
        } catch (Throwable t) {
            leave(placed);
            throw t;
        }
    }

    private void leave(boolean placed) {
        G deferred = placed && limiter != null ? limiter.leave() : null;
        if (deferred != null) {
            Engine.startWithoutFail(deferred);
        }
        members.add(-1);
    }

    /** A member of a group that was opened inside this one counts too: it keeps a member of this one waiting. */
    private boolean isCalledFromMember() {
        Group group = ofCaller();
        while (group != null && group != this) {
            group = group.enclosing;
        }
        return group != null;
    }

    private static @Nullable Group ofCaller() {
        Strand strand = Strand.currentOrNull();
        return strand != null && strand.goroutine() instanceof Member<?> member ? member.group : null;
    }

    private static final class Member<T extends @Nullable Object> extends G implements Call<Boolean, Exception> {
        private final Group group;
        private final @Nullable Task task;
        private final @Nullable Callable<T> computation;
        private final @Nullable Promise<T> promise;
        private @Nullable T result;

        Member(Group group, @Nullable Task task, @Nullable Callable<T> computation, @Nullable Promise<T> promise) {
            super(null);
            this.group = group;
            this.task = task;
            this.computation = computation;
            this.promise = promise;
        }

        @Override
        protected void run() throws Exception {
            group.context.obey(this);
        }

        @Override
        public Boolean call() throws Exception {
            if (task != null) {
                task.run();
            } else if (promise != null && computation != null) {
                result = promise.compute(computation);
            }
            return true;
        }

        @Override
        protected void ended(@Nullable Throwable thrown) {
            try {
                Failure outcome = thrown == null ? null : record(thrown);
                if (promise != null) {
                    promise.settle(result, outcome, false);
                }
            } finally {
                group.leave(true);
            }
        }

        private Failure record(Throwable thrown) {
            if (thrown instanceof CancellationException && group.context.isDone()) {
                group.cutShort = true;
                return Failure.known(thrown);
            }
            Failure own = failure(thrown);
            group.failure.record(own);
            Cause why;
            try {
                why = Cause.cancelled(thrown);
            } catch (OutOfMemoryError e) {
                why = group.plainCause;
            }
            group.context.finish(why);
            return own;
        }
    }
}
