package dev.weft.test;

import static dev.weft.Weft.*;
import static dev.weft.sync.Context.background;
import static dev.weft.test.Virtual.*;

import static org.assertj.core.api.Assertions.*;

import dev.weft.chan.Chan;
import dev.weft.sched.Task;
import dev.weft.sync.Context;
import dev.weft.sync.DeadlineExceededException;
import dev.weft.sync.Mutex;

import org.junit.jupiter.api.AfterEach;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;

/** {@code Context.run} and {@code Context.call}. */
class ContextBlockTest {
    @AfterEach
    void noInterruptOutlastsItsBlock() {
        assertThat(Thread.interrupted()).isFalse();
        sleep(CENTURY);
    }

    @Simulated
    void aBlockReturnsOrThrowsItsOwn() {
        var context = background().withTimeout(SECOND);
        assertThat(context.<Thread, RuntimeException>call(Thread::currentThread)).isSameAs(Thread.currentThread());
        var own = new IOException();
        assertThatThrownBy(() ->
                        context.run(() -> {
                            throw own;
                        }))
                .isSameAs(own);
    }

    @Simulated
    void everyKindOfWaitObeys() {
        var held = new Mutex();
        held.lock();
        var monitor = new Object();
        List<Task> waits =
                List.of(
                        () -> sleep(HUGE),
                        () -> chan().recv(),
                        () -> chan().send(1),
                        () -> select(chan(), chan()),
                        held::lockInterruptibly,
                        () -> new CountDownLatch(1).await(),
                        () -> new CompletableFuture<>().get(),
                        () -> {
                            synchronized (monitor) {
                                while (true) {
                                    monitor.wait();
                                }
                            }
                        });
        for (Task wait : waits) {
            var context = background().withTimeout(SECOND);
            assertThatThrownBy(() -> context.run(wait::run))
                    .isInstanceOf(DeadlineExceededException.class)
                    .isSameAs(context.cause());
        }
        assertThat(now()).isEqualTo(at(waits.size()));
    }

    @Simulated
    void aDoneContextDoesNotStartTheBlock() {
        var context = background().withCancel();
        context.cancel();
        assertThatThrownBy(() -> context.run(() -> fail("ran"))).isSameAs(context.cause());
    }

    @Simulated
    void aBlockThatEndsAnywayKeepsItsOutcome() {
        var context = background().withCancel();
        assertThat(
                        context.<Boolean, RuntimeException>call(() -> {
                            context.cancel();
                            return Thread.currentThread().isInterrupted();
                        }))
                .isTrue();
        var other = background().withCancel();
        assertThatThrownBy(() ->
                        other.run(() -> {
                            other.cancel();
                            throw new IllegalStateException("own");
                        }))
                .hasMessage("own");
    }

    @Simulated(schedules = 300)
    void aValueThatRacesWithTheDeadlineIsReturnedOrLeft() {
        Chan<Integer> values = chan(1);
        afterFunc(SECOND, () -> values.send(1));
        var context = background().withTimeout(SECOND);
        Throwable thrown =
                catchThrowable(() -> assertThat(context.<Integer, RuntimeException>call(values::recv)).isOne());
        Simulation.awaitIdle();
        assertThat(thrown).isIn(null, context.cause());
        assertThat(values.size()).isEqualTo(thrown == null ? 0 : 1);
    }

    @Simulated
    void anInnerDeadlineLeavesTheOuterBlockAlone() {
        background()
                .withTimeout(seconds(9))
                .run(() -> {
                    var inner = background().withTimeout(SECOND);
                    assertThatThrownBy(() -> inner.run(() -> sleep(CENTURY))).isSameAs(inner.cause());
                    sleep(SECOND);
                });
        assertThat(now()).isEqualTo(at(2));
    }

    @Simulated
    void anOuterDeadlineReachesThroughAnInnerBlock() {
        var outer = background().withTimeout(SECOND);
        var inner = background().withCancel();
        assertThatThrownBy(() -> outer.run(() -> inner.run(() -> sleep(CENTURY)))).isSameAs(outer.cause());
        assertThat(inner.isDone()).isFalse();
    }

    @Simulated(schedules = 300)
    void anInnerBlockDoesNotSwallowTheOuterInterrupt() {
        var outer = background().withTimeout(SECOND);
        var inner = background().withTimeout(SECOND);
        assertThatThrownBy(() ->
                        outer.run(() -> {
                            try {
                                inner.run(() -> new CountDownLatch(1).await());
                            } catch (DeadlineExceededException e) {
                                sleep(CENTURY);
                            }
                        }))
                .isSameAs(outer.cause());
        assertThat(now()).isEqualTo(at(1));
    }

    @Simulated
    void aForeignInterruptIsKept() {
        var context = background().withCancel();
        afterFunc(SECOND, Thread.currentThread()::interrupt);
        assertThatThrownBy(() -> context.run(() -> sleep(CENTURY))).isExactlyInstanceOf(CancellationException.class);
        assertThat(context.isDone()).isFalse();
        context.run(context::cancel);
        assertThat(Thread.interrupted()).isTrue();
    }

    @Simulated
    void onlyTheBlockIsInterrupted() {
        var context = background().withTimeout(SECOND);
        var child =
                context.call(() ->
                        async(() -> {
                            sleep(seconds(2));
                            return now();
                        }));
        assertThat(child.await()).isEqualTo(at(2));
    }

    @Simulated(schedules = 10)
    void deeplyNestedBlocksUnwind() {
        var root = background().withTimeout(SECOND);
        assertThatThrownBy(() -> descend(root, 200)).isSameAs(root.cause());
    }

    private static void descend(Context context, int depth) {
        if (depth == 0) {
            sleep(CENTURY);
            return;
        }
        try (var child = context.withCancel()) {
            child.run(() -> descend(child, depth - 1));
        }
    }
}
