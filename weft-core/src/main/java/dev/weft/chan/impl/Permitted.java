package dev.weft.chan.impl;

import dev.weft.chan.Case;
import dev.weft.chan.Chan;
import dev.weft.internal.sched.Waiter;

import org.jspecify.annotations.Nullable;

import java.util.function.Predicate;

/**
 * The case of an operation whose outcome only another party knows, such as a broker. It is ready when a channel has a
 * permit; {@code select} then tries the operation, and carries on among all its cases if that was refused.
 *
 * <p>Invariant: the operation runs in the selecting thread with no lock held and no waiter queued, so it may wait.
 */
public final class Permitted<P> implements SelectCase<Void> {
    private final Channel<P> permits;
    private final Predicate<@Nullable P> operation;

    private Permitted(Channel<P> permits, Predicate<@Nullable P> operation) {
        this.permits = permits;
        this.operation = operation;
    }

    /** The operation gets the permit, or null once the channel is drained, and says whether it happened. */
    public static <P> Case<Void> by(Chan<P> permits, Predicate<@Nullable P> operation) {
        return new Permitted<>((Channel<P>) permits, operation);
    }

    @Override
    public boolean looksReady() {
        return permits.looksReady();
    }

    @Override
    public int version() {
        return permits.version();
    }

    @Override
    public @Nullable Object attempt() {
        Object permit = permits.attempt();
        return permit == NOT_READY ? NOT_READY : use(permit);
    }

    @Override
    public boolean enqueue(Waiter waiter) {
        return permits.enqueue(waiter);
    }

    @Override
    public void withdraw(Waiter waiter) {
        permits.withdraw(waiter);
    }

    @Override
    public @Nullable Object result(Waiter claimed) {
        return use(permits.result(claimed));
    }

    @SuppressWarnings("unchecked") // It came from the channel.
    private @Nullable Object use(@Nullable Object permit) {
        return operation.test((P) permit) ? null : NOT_READY;
    }
}
