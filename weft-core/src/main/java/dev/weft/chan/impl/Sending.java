package dev.weft.chan.impl;

import dev.weft.internal.sched.Selectable;
import dev.weft.internal.sched.Waiter;

import org.jspecify.annotations.Nullable;

import java.util.Objects;

/** The case of sending one value on one channel. */
final class Sending implements SelectCase<Void> {
    private final Channel<?> channel;
    private final @Nullable Object value;

    Sending(Channel<?> channel, @Nullable Object value) {
        this.channel = channel;
        this.value = value;
    }

    /** Select asks this of every live case before it does anything, so this is where null is refused. */
    @Override
    public boolean looksReady() {
        value();
        return channel.looksSendable();
    }

    @Override
    public int version() {
        return channel.version();
    }

    @Override
    public @Nullable Object attempt() {
        if (channel.offer(value())) {
            return null;
        }
        channel.throwIfClosed();
        return Selectable.NOT_READY;
    }

    @Override
    public boolean enqueue(Waiter waiter) {
        return channel.enqueueSender(waiter, value());
    }

    @Override
    public void withdraw(Waiter waiter) {
        channel.withdraw(waiter);
    }

    @Override
    public @Nullable Object result(Waiter claimed) {
        channel.sent(claimed);
        return null;
    }

    private Object value() {
        return Objects.requireNonNull(value, "value");
    }
}
