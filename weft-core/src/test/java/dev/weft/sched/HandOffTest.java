package dev.weft.sched;

import static dev.weft.Weft.*;

import static org.assertj.core.api.Assertions.*;

import dev.weft.chan.Chan;
import dev.weft.chan.Selected.First;
import dev.weft.internal.jdk.Jdk;
import dev.weft.support.Rig;
import dev.weft.support.Uncaught;
import dev.weft.sync.Context;
import dev.weft.sync.WaitGroup;

import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** Announced calls, the limit on threads, and locked threads. */
class HandOffTest {
    @Test
    void blockingCallsNestThrowAndUseChannels() {
        Rig.run(
                1,
                () -> {
                    Chan<Integer> chan = chan();
                    go(() -> chan.send(4));
                    assertThat(blocking(() -> blocking(() -> chan.recv()) + 1)).isEqualTo(5);
                    assertThatIOException()
                            .isThrownBy(() ->
                                    blocking(() -> {
                                        throw new IOException();
                                    }));
                });
        assertThat(blocking(() -> "outside")).isEqualTo("outside");
    }

    @Test
    void aShortCallMovesNothing() {
        Rig.runWithoutRetakes(
                1,
                () -> {
                    long thread = Rig.nativeThread();
                    for (int i = 0; i < 1_000; i++) {
                        assertThat(blocking(Rig::nativeThread)).isEqualTo(thread);
                    }
                    assertThat(scheduler().stats().handoffs()).isZero();
                });
    }

    @Test
    void afterABurstNoMoreGoroutinesRunThanThereArePs() {
        var arrived = new AtomicInteger();
        Rig.run(
                1,
                () -> {
                    var all = new WaitGroup();
                    for (int i = 0; i < 8; i++) {
                        all.go(() ->
                                blocking(() -> {
                                    arrived.incrementAndGet();
                                    while (arrived.get() < 8) {
                                        Rig.nativeSleep(1);
                                    }
                                }));
                    }
                    all.await();
                    assertThat(scheduler().stats().threads()).isGreaterThanOrEqualTo(8);
                    // With one P, a goroutine can see another running only after a hand-off.
                    var running = new AtomicInteger();
                    var overlaps = new AtomicInteger();
                    long handoffs = scheduler().stats().handoffs();
                    for (int i = 0; i < 200; i++) {
                        all.go(() -> {
                            if (running.incrementAndGet() > 1) {
                                overlaps.set(1);
                            }
                            Rig.spinFor(20_000);
                            running.decrementAndGet();
                        });
                    }
                    all.await();
                    assertThat((long) overlaps.get()).isLessThanOrEqualTo(scheduler().stats().handoffs() - handoffs);
                });
    }

    @Test
    void reachingMaxThreadsWithAllStuckIsReportedAndSurvived() {
        try (var uncaught = new Uncaught();
                var scheduler = Scheduler.builder().procs(1).maxThreads(2).build()) {
            var release = new AtomicBoolean();
            var ended = new CountDownLatch(3);
            for (int i = 0; i < 3; i++) {
                scheduler.go(
                        "stuck",
                        () -> {
                            while (!release.get()) {
                                Rig.nativeSleep(20);
                            }
                            ended.countDown();
                        });
            }
            assertThat(uncaught.await(e -> String.valueOf(e.getMessage()).contains("maxThreads")).thrown())
                    .hasMessageContainingAll("stuck", "nativeSleep");
            assertThat(scheduler.stats().threads()).isEqualTo(2);
            release.set(true);
            Rig.until(() -> ended.getCount() == 0);
        }
    }

    @Test
    void aLockedGoroutineHasItsOsThreadToItselfAcrossParks() {
        for (int procs : new int[] {1, 2}) {
            Rig.run(
                    procs,
                    () -> {
                        Chan<Long> others = chan();
                        var stop = Context.background().withCancel();
                        try (var _ = lockThread()) {
                            long own = Rig.nativeThread();
                            for (int i = 0; i < 4; i++) {
                                go(() -> {
                                    while (select(others.sending(Rig.nativeThread()), stop.done()) instanceof First) {}
                                });
                            }
                            for (int i = 0; i < 100; i++) {
                                lockThread().close();
                                assertThat(others.recv()).isNotEqualTo(own);
                                sleep(Duration.ofNanos(50_000));
                                Thread.sleep(Duration.ofNanos(50_000));
                                gosched();
                                assertThat(Rig.nativeThread()).isEqualTo(own);
                            }
                        }
                        stop.cancel();
                    });
        }
    }

    @Test
    void aGoroutineThatEndsLockedTakesItsOsThreadWithIt() throws Exception {
        try (var scheduler = Rig.scheduler(1)) {
            Thread carrier =
                    scheduler.call(() -> {
                        lockThread();
                        return Jdk.carrier();
                    });
            carrier.join();
            assertThat(scheduler.call(Jdk::carrier)).isNotSameAs(carrier);
        }
    }
}
