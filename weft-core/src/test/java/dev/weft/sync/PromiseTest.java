package dev.weft.sync;

import static dev.weft.Weft.*;

import static org.assertj.core.api.Assertions.*;

import dev.weft.chan.Chan;
import dev.weft.chan.Selected.First;
import dev.weft.support.Rig;
import dev.weft.support.Uncaught;

import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;

class PromiseTest {
    @Test
    void givesTheResultOrTheFailure() {
        Promise<String> promise = async(() -> "done");
        assertThat(select(promise.done(), chan())).isInstanceOf(First.class);
        assertThat(promise.await()).isEqualTo("done");
        assertThat(promise.cancel()).isFalse();
        assertThat(async(() -> null).await()).isNull();
        assertThatThrownBy(
                        async(() -> {
                            throw new IOException();
                        })
                                ::await)
                .isInstanceOf(CompletionException.class)
                .hasCauseInstanceOf(IOException.class);
    }

    @Test
    void cancellingInterruptsTheGoroutineAndALaterFailureIsReported() {
        try (var uncaught = new Uncaught()) {
            var failure = new ArithmeticException();
            Chan<Boolean> started = chan();
            var promise =
                    async(() -> {
                        started.close();
                        assertThatThrownBy(() -> Thread.sleep(Duration.ofDays(1)))
                                .isInstanceOf(InterruptedException.class);
                        throw failure;
                    });
            started.recv();
            assertThat(promise.cancel()).isTrue();
            assertThatThrownBy(promise::await).isInstanceOf(CancellationException.class);
            uncaught.await(failure::equals);
        }
    }

    @Test
    void everyReaderOfACancelledPromiseHearsOfIt() {
        Promise<Object> promise = Promise.from(new CompletableFuture<>());
        var early = promise.toCompletableFuture();
        assertThat(promise.cancel()).isTrue();
        assertThatThrownBy(promise::await).isInstanceOf(CancellationException.class);
        assertThat(early).isCancelled();
        assertThat(promise.toCompletableFuture()).isCancelled();

        var unstaged = async(() -> chan().recv());
        assertThat(unstaged.cancel()).isTrue();
        assertThat(unstaged.toCompletableFuture()).isCancelled();
    }

    @Test
    void siblingsThatAreAwaitedInTurnShareAThread() {
        Rig.runWithoutRetakes(
                1,
                () -> {
                    var threads = new HashSet<Thread>();
                    for (int round = 0; round < 200; round++) {
                        var siblings = Stream.generate(() -> async(Thread::currentThread)).limit(4).toList();
                        siblings.forEach(each -> threads.add(each.await()));
                    }
                    assertThat(threads).hasSizeLessThan(2 * 200); // The end of a slice may part a few.
                });
    }

    @Test
    void aDroppedFailureIsReported() {
        try (var uncaught = new Uncaught()) {
            var failure = new IOException();
            async(() -> {
                throw failure;
            });
            assertThat(uncaught.awaitDropped(failure).thread()).startsWith("goroutine #");
        }
    }

    @Test
    void convertsToAndFromStages() {
        var source = new CompletableFuture<Integer>();
        Promise<Integer> promise = Promise.from(source);
        var doubled = promise.toCompletionStage().thenApply(value -> 2 * value).toCompletableFuture();
        source.complete(21);
        assertThat(doubled.join()).isEqualTo(42);
        assertThat(promise.toCompletableFuture().join()).isEqualTo(21);

        var failure = new IllegalStateException();
        assertThatThrownBy(Promise.from(CompletableFuture.failedFuture(failure).thenApply(x -> x))::await)
                .isSameAs(failure);

        var pending = new CompletableFuture<Integer>();
        Promise.from(pending).toCompletableFuture().cancel(true);
        assertThat(pending).isCancelled();
    }

    @Test
    void theStageHearsOfACancelThatTheSourceRejects() {
        var refusal = new IllegalStateException();
        Promise<Integer> promise =
                Promise.from(
                        new CompletableFuture<>() {
                            @Override
                            public boolean cancel(boolean interrupt) {
                                throw refusal;
                            }
                        });
        var stage = promise.toCompletableFuture();
        assertThatThrownBy(promise::cancel).isSameAs(refusal);
        assertThat(stage).isCancelled();
    }
}
