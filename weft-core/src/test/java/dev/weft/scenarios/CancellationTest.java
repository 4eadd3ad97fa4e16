package dev.weft.scenarios;

import static dev.weft.Weft.*;
import static dev.weft.support.Rig.millis;

import static org.assertj.core.api.Assertions.*;

import dev.weft.chan.Chan;
import dev.weft.chan.RecvChan;
import dev.weft.chan.Selected.First;
import dev.weft.sched.Scheduler;
import dev.weft.sched.Task;
import dev.weft.support.Rig;
import dev.weft.sync.Context;
import dev.weft.sync.Group;
import dev.weft.sync.WaitGroup;

import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** Faults of cancellation that other runtimes have had. */
class CancellationTest {
    @Test
    void twoMembersFailingAtOnceDoNotHangTheirGroup() {
        Rig.run(
                2,
                () -> {
                    for (int round = 0; round < 1_000; round++) {
                        var ended = new AtomicInteger();
                        Chan<Boolean> gate = chan();
                        try (var group = Group.open()) {
                            for (Task task :
                                    List.<Task>of(
                                            () -> {},
                                            () -> failAt(gate, new IllegalStateException()),
                                            () -> failAt(gate, new ArithmeticException()),
                                            () -> select(List.of(group.context().done())))) {
                                group.go(() -> {
                                    try {
                                        task.run();
                                    } finally {
                                        ended.incrementAndGet();
                                    }
                                });
                            }
                            gate.close();
                            assertThat(catchThrowable(group::await).getClass())
                                    .isIn(IllegalStateException.class, ArithmeticException.class);
                            assertThat(ended).hasValue(4);
                        }
                    }
                    assertThat(scheduler().stats().goroutines()).isEqualTo(1);
                });
    }

    private static void failAt(Chan<Boolean> gate, RuntimeException failure) {
        gate.recv();
        throw failure;
    }

    @Test
    void cancellingASelectLosesNoValue() {
        receiveAll((in, context) -> select(in, context.done()) instanceof First(var value) ? value : null);
    }

    @Test
    void interruptingAReceiveLosesNoValue() {
        receiveAll((in, context) -> {
            try {
                return context.call(in::recv);
            } catch (CancellationException e) {
                return null;
            }
        });
    }

    private static void receiveAll(BiFunction<RecvChan<Integer>, Context, Integer> receive) {
        Rig.run(
                2,
                () -> {
                    RecvChan<Integer> in = produce(0, out -> IntStream.range(0, 20_000).forEach(out::send));
                    long sum = 0;
                    for (int expected = 0; expected < 20_000; ) {
                        var context = Context.background().withCancel();
                        go(context::cancel);
                        Integer value = receive.apply(in, context);
                        if (value != null) {
                            assertThat(value).isEqualTo(expected++);
                            sum += value;
                        }
                    }
                    assertThat(in.recv()).isNull();
                    assertThat(sum).isEqualTo(199_990_000);
                });
    }

    @Test
    void aJdkLatchParksOnlyItsGoroutines() {
        var latch = new CountDownLatch(1);
        var arrived = new AtomicInteger();
        var passed = new AtomicInteger();
        Thread.ofPlatform()
                .daemon()
                .start(() -> {
                    Rig.until(() -> arrived.get() == 1_000);
                    sleep(millis(3_000)); // Long enough for a deadlock probe.
                    latch.countDown();
                });
        try (var scheduler = Scheduler.builder().procs(2).maxThreads(4).build()) {
            scheduler.run(() -> {
                var all = new WaitGroup();
                for (int i = 0; i < 1_000; i++) {
                    all.go(() -> {
                        arrived.incrementAndGet();
                        latch.await();
                        passed.incrementAndGet();
                    });
                }
                all.await();
            });
        }
        assertThat(passed).hasValue(1_000);
    }
}
