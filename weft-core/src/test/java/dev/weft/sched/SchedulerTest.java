package dev.weft.sched;

import static dev.weft.Weft.*;
import static dev.weft.support.Rig.millis;

import static org.assertj.core.api.Assertions.*;

import dev.weft.Weft;
import dev.weft.chan.Chan;
import dev.weft.support.Rig;
import dev.weft.sync.Context;
import dev.weft.sync.DeadlineExceededException;
import dev.weft.sync.WaitGroup;

import org.junit.jupiter.api.Test;

import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;

class SchedulerTest {
    @Test
    void schedulersAreIsolated() {
        try (var stuck = Rig.withoutRetakes(1);
                var other = Rig.scheduler(3)) {
            var stop = new AtomicBoolean();
            stuck.go(() -> Rig.spinUntil(stop::get));
            assertThat(other.call(() -> async(Weft::scheduler).await())).isSameAs(other);
            assertThat(other.procs()).isEqualTo(3);
            assertThat(scheduler()).isNotIn(stuck, other);
            stop.set(true);
        }
    }

    @Test
    void closeInterruptsWhatIsLeftAndEndsTheThreads() {
        var before = Thread.getAllStackTraces().keySet();
        var scheduler = Rig.scheduler(2);
        var ended = new AtomicInteger();
        Chan<Integer> never = chan();
        for (int i = 0; i < 1_000; i++) {
            scheduler.go(() -> {
                try {
                    never.recv();
                } finally {
                    ended.incrementAndGet();
                }
            });
        }
        scheduler.close();
        scheduler.close();
        assertThat(ended).hasValue(1_000);
        assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().matches("weft-\\d+-.*") && !before.contains(thread));
        assertThatThrownBy(() -> scheduler.go(() -> {})).isInstanceOf(RejectedExecutionException.class);
    }

    @Test
    void timersAndInheritedThreadsOutliveTheirScheduler() throws Exception {
        var release = new CountDownLatch(1);
        Chan<String> out = chan(1);
        Context context;
        try (var scheduler = Rig.scheduler(1)) {
            context =
                    scheduler.call(() -> {
                        Thread.startVirtualThread(() -> {
                            assertThatNoException().isThrownBy(release::await);
                            out.send("guest");
                        });
                        return Context.background().withTimeout(millis(100));
                    });
        }
        release.countDown();
        assertThat(out.recv()).isEqualTo("guest");
        select(List.of(context.done()));
        assertThat(context.cause()).isInstanceOf(DeadlineExceededException.class);
    }

    @Test
    void aGoroutineCanCloseItsOwnScheduler() {
        var scheduler = Rig.scheduler(1);
        assertThat(
                        scheduler.call(() -> {
                            scheduler.close();
                            sleep(millis(1));
                            return "went on";
                        }))
                .isEqualTo("went on");
        Rig.until(() -> scheduler.stats().threads() == 0);
    }

    @Test
    void resizingUnderLoadLosesNoGoroutineOrTimer() {
        Rig.run(
                2,
                () -> {
                    var laps = new AtomicInteger();
                    Chan<Integer> chan = chan(4);
                    var all = new WaitGroup();
                    for (int i = 0; i < 100; i++) {
                        all.go(() -> {
                            for (int lap = 0; lap < 50; lap++) {
                                chan.send(lap);
                                sleep(Duration.ofNanos(100_000));
                                chan.recv();
                                laps.incrementAndGet();
                            }
                        });
                    }
                    var random = new Random(3);
                    while (laps.get() < 5_000) {
                        int procs = 1 + random.nextInt(8);
                        scheduler().setProcs(procs);
                        assertThat(scheduler().procs()).isEqualTo(procs);
                        sleep(Duration.ofNanos(300_000));
                    }
                    all.await();
                });
    }

    @Test
    void aSliceEndsAtAnyWeftCall() {
        Rig.runWithoutRetakes(
                1,
                () -> {
                    var stop = new AtomicBoolean();
                    Chan<Integer> roomy = chan(1);
                    go(() -> stop.set(true));
                    while (!stop.get()) {
                        roomy.send(1);
                        roomy.recv();
                    }
                    assertThat(scheduler().stats().preemptions()).isPositive();
                });
    }

    @Test
    void endlessFreshGoroutinesStarveNobody() {
        Rig.runWithoutRetakes(
                1,
                () -> {
                    var stop = new AtomicInteger();
                    var chain = new WaitGroup();
                    class Link implements Task {
                        @Override
                        public void run() {
                            if (stop.get() < 2) {
                                chain.go(this);
                            }
                        }
                    }
                    chain.go(new Link());
                    chain.go(stop::incrementAndGet);
                    Scheduler own = scheduler();
                    Thread.ofPlatform().start(() -> own.go(stop::incrementAndGet));
                    chain.await();
                    assertThat(stop).hasValue(2);
                });
    }

    @Test
    void computingGoroutinesAllGetTurnsBesideAHeartbeat() {
        Rig.runWithoutRetakes(
                2,
                () -> {
                    var stop = new AtomicBoolean();
                    var progress = new AtomicLongArray(8);
                    var all = new WaitGroup();
                    IntStream.range(0, 8)
                            .forEach(i ->
                                    all.go(() -> {
                                        while (!stop.get()) {
                                            progress.incrementAndGet(i);
                                            Preemption.check();
                                        }
                                    }));
                    for (int round = 0; round < 3; round++) {
                        IntStream.range(0, 8).forEach(i -> progress.set(i, 0));
                        while (IntStream.range(0, 8).anyMatch(i -> progress.get(i) == 0)) {
                            sleep(millis(1));
                        }
                    }
                    stop.set(true);
                    all.await();
                    assertThat(scheduler().stats().threads()).isEqualTo(2);
                });
    }
}
