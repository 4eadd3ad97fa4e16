package dev.weft.chan.impl;

import dev.weft.chan.Producer;
import dev.weft.chan.RecvChan;
import dev.weft.internal.sched.Engine;
import dev.weft.internal.sched.Failure;
import dev.weft.internal.sched.G;

import org.jspecify.annotations.Nullable;

import java.util.Objects;

/** A goroutine that fills a channel and closes it with its outcome. */
public final class Production<T> extends G {
    private final Channel<T> channel;
    private final Producer<T> producer;

    private Production(int capacity, Producer<T> producer) {
        super(null);
        this.producer = Objects.requireNonNull(producer, "producer");
        channel = new Channel<>(capacity);
    }

    /** Starts the goroutine, and returns its channel. */
    public static <T> RecvChan<T> start(int capacity, Producer<T> producer) {
        var production = new Production<>(capacity, producer);
        Engine.go(production);
        return production.channel;
    }

    @Override
    protected void run() throws Exception {
        producer.run(channel);
    }

    @Override
    protected void ended(@Nullable Throwable thrown) {
        Failure failure = thrown == null ? null : failure(thrown);
        if (!channel.closeWith(failure) && failure != null) {
            // The producer closed the channel itself, and a receiver may have taken that for success.
            channel.failLate(failure);
            super.ended(failure.read());
        }
    }
}
