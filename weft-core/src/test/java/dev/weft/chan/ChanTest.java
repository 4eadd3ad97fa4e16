package dev.weft.chan;

import static dev.weft.Weft.*;

import static org.assertj.core.api.Assertions.*;

import dev.weft.Weft;
import dev.weft.sched.Scheduler;
import dev.weft.sched.Task;
import dev.weft.support.Rig;
import dev.weft.support.Uncaught;
import dev.weft.sync.WaitGroup;

import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

class ChanTest {
    @Test
    void behavesLikeABoundedQueue() {
        var random = new Random(7);
        for (int capacity : new int[] {0, 1, 3, 1024, 2500, Integer.MAX_VALUE}) {
            Chan<Integer> chan = chan(capacity);
            var model = new ArrayDeque<Integer>();
            for (int i = 0; i < 20_000; i++) {
                if (random.nextInt(10) < (i < 10_000 ? 7 : 3)) {
                    assertThat(chan.trySend(i)).isEqualTo(model.size() < capacity && model.add(i));
                } else {
                    assertThat(chan.tryRecv()).isEqualTo(model.poll());
                }
                assertThat(chan.size()).isEqualTo(model.size());
            }
            assertThat(chan.capacity()).isEqualTo(capacity);
        }
    }

    @Test
    void waitersAreServedInOrder() {
        for (int capacity : new int[] {0, 2}) {
            try (var scheduler = Rig.scheduler(2)) {
                Chan<Integer> chan = chan(capacity);
                var received = new AtomicIntegerArray(5);
                var receivers = new WaitGroup();
                receivers.add(5);
                IntStream.range(0, 5)
                        .forEach(i ->
                                Rig.parked(
                                        scheduler,
                                        () -> {
                                            received.set(i, chan.recv());
                                            receivers.done();
                                        }));
                IntStream.range(0, 5).forEach(chan::send);
                receivers.await();
                assertThat(received).containsExactly(0, 1, 2, 3, 4);

                IntStream.range(0, capacity).forEach(chan::send);
                IntStream.range(capacity, 6).forEach(i -> Rig.parked(scheduler, () -> chan.send(i)));
                assertThat(chan.stream().limit(6).toList()).containsExactly(0, 1, 2, 3, 4, 5);
            }
        }
    }

    @Test
    void closingFailsWaitingSendersAndKeepsTheBuffer() {
        Chan<String> chan = chan(1);
        chan.send("kept");
        var thrown = new CompletableFuture<Throwable>();
        Rig.parked(scheduler(), () -> thrown.complete(catchThrowable(() -> chan.send("refused"))));
        chan.close();
        chan.close();
        assertThat(thrown.join()).isInstanceOf(ChanClosedException.class);
        assertThat(chan.trySend("late")).isFalse();
        assertThatThrownBy(() -> chan.send("late")).isInstanceOf(ChanClosedException.class);
        assertThat(chan.isClosed()).isTrue();
        assertThat(chan.isDrained()).isFalse();
        assertThat(chan.stream().toList()).containsExactly("kept");
        assertThat(chan.isDrained()).isTrue();
        assertThat(chan.recv()).isNull();
    }

    @Test
    void aFailureComesAfterTheValuesAndNeverLooksLikeTheEnd() {
        var failure = new IOException("disk");
        RecvChan<Integer> in =
                produce(
                        4,
                        out -> {
                            out.send(1);
                            out.send(2);
                            throw failure;
                        });
        Rig.until(((Chan<Integer>) in)::isClosed);
        var drained = new ArrayList<Integer>();
        assertThat(in.drainTo(drained)).isEqualTo(2);
        assertThat(drained).containsExactly(1, 2);
        for (Runnable receive :
                List.<Runnable>of(
                        in::recv,
                        in::tryRecv,
                        () -> in.drainTo(drained),
                        () -> in.forEach(_ -> {}),
                        () -> select(in, otherwise()))) {
            assertThatThrownBy(receive::run).isInstanceOf(CompletionException.class).cause().isSameAs(failure);
        }
    }

    @Test
    void aProducerThatClosesAndThenFailsIsReported() {
        try (var uncaught = new Uncaught()) {
            var failure = new IllegalStateException();
            RecvChan<Integer> in =
                    produce(
                            0,
                            out -> {
                                try (out) {
                                    throw failure;
                                }
                            });
            uncaught.await(failure::equals);
            assertThatThrownBy(in::recv).isSameAs(failure);
        }
    }

    @Test
    void anUnreadFailureIsReportedWhenItsChannelIsDropped() {
        try (var uncaught = new Uncaught()) {
            var failure = new IllegalStateException();
            produce(
                    0,
                    _ -> {
                        throw failure;
                    });
            assertThat(uncaught.awaitDropped(failure).thread()).matches("goroutine #\\d+");
        }
    }

    @Test
    void anInterruptedWaitLeavesNothingBehind() {
        Task check =
                () -> {
                    Chan<Integer> chan = chan();
                    Thread.currentThread().interrupt();
                    for (Runnable wait :
                            List.<Runnable>of(
                                    chan::recv,
                                    () -> chan.send(1),
                                    () -> select(chan, chan.sending(1)),
                                    () -> sleep(Duration.ofDays(1)))) {
                        assertThatThrownBy(wait::run).isInstanceOf(CancellationException.class);
                    }
                    assertThat(Thread.interrupted()).isTrue();
                    assertThat(chan.tryRecv()).isNull();
                    assertThat(chan.trySend(1)).isFalse();
                };
        Weft.run(check);
        assertThatNoException().isThrownBy(check::run);
    }

    @Test
    void everyKindOfThreadCanShareOneChannel() throws Exception {
        for (int capacity : new int[] {0, 8}) {
            Chan<Integer> chan = chan(capacity);
            var sum = new AtomicLong();
            try (var one = Rig.scheduler(1);
                    var two = Rig.scheduler(2)) {
                var factories =
                        List.of(
                                one.threadFactory(),
                                two.threadFactory(),
                                Thread.ofVirtual().factory(),
                                Thread.ofPlatform().factory());
                var senders =
                        factories.stream()
                                .map(f -> f.newThread(() -> IntStream.rangeClosed(1, 2_000).forEach(chan::send)))
                                .toList();
                var receivers = factories.stream().map(f -> f.newThread(() -> chan.forEach(sum::addAndGet))).toList();
                senders.forEach(Thread::start);
                receivers.forEach(Thread::start);
                for (Thread sender : senders) {
                    sender.join();
                }
                chan.close();
                for (Thread receiver : receivers) {
                    receiver.join();
                }
            }
            assertThat(sum).hasValue(4 * 2_001_000L);
        }
    }

    @Test
    void badArgumentsAreNamed() {
        assertThatIllegalArgumentException().isThrownBy(() -> chan(-1)).withMessageContaining("capacity");
        assertThatNullPointerException().isThrownBy(() -> chan(1).send(null)).withMessage("value");
        assertThatNullPointerException().isThrownBy(() -> chan().close(null)).withMessage("failure");
        assertThatNullPointerException().isThrownBy(() -> go(null)).withMessage("task");
        assertThatNullPointerException().isThrownBy(() -> sleep(null)).withMessage("duration");
        assertThatIllegalArgumentException().isThrownBy(() -> ticker(Duration.ZERO)).withMessageContaining("period");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Scheduler.builder().procs(0))
                .withMessageContaining("procs");
    }
}
