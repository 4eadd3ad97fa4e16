package dev.weft.scenarios;

import static dev.weft.Weft.*;
import static dev.weft.support.Rig.millis;

import static org.assertj.core.api.Assertions.*;

import dev.weft.chan.Chan;
import dev.weft.chan.Selected.First;
import dev.weft.internal.sched.M;
import dev.weft.sched.Task;
import dev.weft.support.Rig;
import dev.weft.sync.Mutex;
import dev.weft.sync.WaitGroup;
import dev.weft.testkit.Child;
import dev.weft.time.Alarm;

import org.junit.jupiter.api.Test;

import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** Faults of scheduling, channels, timers and locks that other runtimes have had. */
class SchedulingTest {
    @Test
    void aYieldingGoroutineLetsWorkQueuedElsewhereRun() {
        Rig.runWithoutRetakes(
                2,
                () -> {
                    for (int round = 0; round < 200; round++) {
                        var counter = new AtomicInteger();
                        var spinners = new WaitGroup();
                        for (int i = 0; i < 2; i++) {
                            spinners.go(() -> {
                                counter.incrementAndGet();
                                Rig.spinUntil(() -> counter.get() == 2);
                            });
                        }
                        while (counter.get() != 2) {
                            gosched();
                        }
                        spinners.await();
                        assertThat(counter).hasValue(2);
                    }
                });
    }

    @Test
    void aRunNextPairDoesNotKeepATimerCallbackOffItsP() {
        var calls = new AtomicInteger();
        Rig.runWithoutRetakes(
                1,
                () -> {
                    Chan<Integer> ping = chan();
                    Chan<Integer> pong = chan();
                    var all = new WaitGroup();
                    all.go(() -> {
                        while (calls.get() == 0) {
                            ping.send(1);
                            pong.recv();
                        }
                        ping.close();
                    });
                    all.go(() -> ping.forEach(pong::send));
                    all.go(() -> {
                        for (int i = 0; i < 10; i++) {
                            gosched();
                        }
                        afterFunc(millis(20), calls::incrementAndGet);
                    });
                    all.await();
                });
        assertThat(calls).hasValue(1);
    }

    @Test
    void noStaleTickFollowsAStopOrAReset() {
        Rig.run(
                2,
                () -> {
                    var random = new Random(1);
                    var alarms = new ArrayList<Alarm>();
                    for (int round = 0; round < 10_000; round++) {
                        Alarm alarm = alarm(Duration.ofNanos(random.nextInt(100_000)));
                        Rig.spinFor(random.nextInt(100_000));
                        assertThat(round % 2 == 0 ? alarm.stop() : alarm.reset(Duration.ofHours(1))).isTrue();
                        assertThat(alarm.tryRecv()).isNull();
                        alarms.add(alarm);
                    }
                    sleep(millis(50));
                    assertThat(alarms.stream().filter(alarm -> alarm.tryRecv() != null).count()).isZero();
                });
    }

    @Test
    void selectIsUniformWhereverTheReadyCasesStand() {
        Rig.run(
                2,
                () -> {
                    Chan<Integer> ready = chan();
                    ready.close();
                    for (int a = 0; a < 4; a++) {
                        for (int b = a + 1; b < 4; b++) {
                            var cases = new ArrayList<Chan<Integer>>();
                            for (int i = 0; i < 4; i++) {
                                cases.add(i == a || i == b ? ready : chan());
                            }
                            int[] wins = new int[4];
                            for (int i = 0; i < 100_000; i++) {
                                wins[select(cases).index()]++;
                            }
                            assertThat(wins[a]).isBetween(49_000, 51_000);
                            assertThat(wins[a] + wins[b]).isEqualTo(100_000);
                        }
                    }
                });
    }

    @Test
    void aGreedyLockerDoesNotStarveAWaiter() {
        Rig.run(
                2,
                () -> {
                    var mutex = new Mutex();
                    var rounds = new AtomicInteger();
                    var greedy =
                            async(() -> {
                                while (rounds.get() < 200) {
                                    mutex.lock();
                                    sleep(Duration.ofNanos(100_000));
                                    mutex.unlock();
                                }
                                return rounds.get();
                            });
                    while (rounds.get() < 200) {
                        sleep(Duration.ofNanos(100_000));
                        mutex.lock();
                        rounds.incrementAndGet();
                        mutex.unlock();
                    }
                    assertThat(greedy.await()).isEqualTo(200);
                });
    }

    static final class Peak {
        public static void main(String[] args) {
            int procs = scheduler().procs();
            var running = new AtomicInteger();
            var peak = new AtomicInteger();
            Rig.runWithoutRetakes(
                    procs,
                    () -> {
                        var all = new WaitGroup();
                        for (int i = 0; i < 20; i++) {
                            all.go(() -> {
                                peak.accumulateAndGet(running.incrementAndGet(), Math::max);
                                Rig.spinFor(10_000_000);
                                Rig.spinUntil(() -> peak.get() >= procs);
                                running.decrementAndGet();
                            });
                        }
                        all.await();
                    });
            System.out.println(procs + " " + peak);
        }
    }

    @Test
    void processorsFollowTheQuotaUnlessSet() throws Exception {
        assertThat(peak(Child.jvm(Peak.class, "-XX:ActiveProcessorCount=1"))).isEqualTo("1 1");
        assertThat(peak(Child.jvm(Peak.class, "-XX:ActiveProcessorCount=2"))).isEqualTo("2 2");
        assertThat(peak(Child.jvm(Peak.class, "-XX:ActiveProcessorCount=1", "-Dweft.procs=2").env("WEFT_PROCS", "5")))
                .isEqualTo("2 2");
        assertThat(peak(Child.jvm(Peak.class).env("WEFT_PROCS", "3"))).isEqualTo("3 3");
        assertThat(Child.jvm(Peak.class).env("WEFT_PROCS", "many").run().err())
                .contains("WEFT_PROCS must be a whole number");
    }

    private static String peak(Child child) throws Exception {
        return child.run().assertSuccess().out().strip();
    }

    @Test
    @SuppressWarnings("ThreadPriorityCheck")
    void aPoolThatSpinsOnYieldStillMakesProgress() {
        var pool = new ConcurrentLinkedQueue<>(List.of(1, 2, 3, 4));
        var borrows = new AtomicInteger();
        Rig.runWithoutRetakes(
                2,
                () -> {
                    var handOff = new SynchronousQueue<Integer>(true);
                    var waiters = new AtomicInteger();
                    var all = new WaitGroup();
                    for (int i = 0; i < 500; i++) {
                        all.go(() -> {
                            for (int round = 0; round < 20; round++) {
                                waiters.incrementAndGet();
                                Integer item = pool.poll();
                                while (item == null) {
                                    item = handOff.poll(10, TimeUnit.MILLISECONDS);
                                    item = item != null ? item : pool.poll();
                                }
                                waiters.decrementAndGet();
                                borrows.incrementAndGet();
                                Thread.yield();
                                while (!handOff.offer(item)) {
                                    if (waiters.get() == 0) {
                                        pool.add(item);
                                        break;
                                    }
                                    Thread.yield();
                                }
                            }
                        });
                    }
                    all.go(() -> {
                        while (borrows.get() < 10_000) {
                            sleep(millis(10));
                        }
                    });
                    all.await();
                });
        assertThat(borrows).hasValue(10_000);
        assertThat(pool).containsExactlyInAnyOrder(1, 2, 3, 4);
    }

    @Test
    void aTimerListedAfterAnAlwaysReadyCaseStillWins() {
        Rig.run(
                2,
                () -> {
                    Chan<Integer> ready = chan();
                    ready.close();
                    for (int round = 0; round < 50; round++) {
                        long start = System.nanoTime();
                        var timer = after(millis(20));
                        while (select(ready, timer) instanceof First) {}
                        assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(20_000_000);
                    }
                });
    }

    @Test
    void aChainOfNewGoroutinesDoesNotHoldBackOlderOnes() {
        var waiting = new AtomicInteger(1_000);
        var links = new AtomicInteger();
        var ended = new WaitGroup();
        Rig.runWithoutRetakes(
                1,
                () -> {
                    var chain =
                            new Task() {
                                @Override
                                public void run() {
                                    if (waiting.get() > 0 && links.incrementAndGet() < 6_000_000) {
                                        ended.go(this);
                                    }
                                }
                            };
                    for (int i = 0; i < 1_000; i++) {
                        ended.go(waiting::decrementAndGet);
                    }
                    ended.go(chain);
                    ended.await();
                });
        assertThat(links).hasValueLessThan(6_000_000);
    }

    @Test
    void burstsThatAreCutShortDoNotStarveAComputingGoroutine() {
        var done = new AtomicBoolean();
        var bursts = new AtomicInteger();
        var turns = new AtomicInteger();
        Rig.runWithoutRetakes(
                1,
                () -> {
                    var all = new WaitGroup();
                    all.go(() -> {
                        while (!done.get()) {
                            sleep(millis(1));
                        }
                    });
                    all.go(() -> {
                        for (int seen = -1; !done.get(); M.checkpoint()) {
                            if (seen != bursts.get()) {
                                seen = bursts.get();
                                turns.incrementAndGet();
                            }
                        }
                    });
                    Chan<Boolean> baton = chan();
                    Task runner =
                            () -> {
                                for (var _ : baton) {
                                    for (long end = System.nanoTime() + 7_000_000; System.nanoTime() < end; ) {
                                        M.checkpoint();
                                    }
                                    if (bursts.incrementAndGet() == 120) {
                                        done.set(true);
                                        baton.close();
                                    } else {
                                        baton.send(true);
                                    }
                                }
                            };
                    all.go(runner);
                    all.go(runner);
                    sleep(millis(30));
                    baton.send(true);
                    all.await();
                });
        assertThat(turns).hasValueGreaterThan(8);
    }

    @Test
    void afterBurstsEveryThreadSleepsForGood() {
        var ran = new AtomicInteger();
        var before = Thread.getAllStackTraces().keySet();
        try (var scheduler = Rig.scheduler(2)) {
            scheduler.run(() -> {
                var all = new WaitGroup();
                for (int burst = 0; burst < 300; burst++) {
                    sleep(millis(10));
                    for (int i = 0; i < 4; i++) {
                        all.go(ran::incrementAndGet);
                    }
                }
                all.await();
            });
            assertThat(ran).hasValue(1_200);
            var clock = ManagementFactory.getThreadMXBean();
            var own =
                    Thread.getAllStackTraces().keySet().stream()
                            .filter(thread -> thread.getName().startsWith("weft-") && !before.contains(thread))
                            .toList();
            assertThat(own).hasSizeGreaterThan(1);
            Rig.until(() -> { // A thread that spun or ticked would never get through half a second on no CPU at all.
                long used = own.stream().mapToLong(t -> clock.getThreadCpuTime(t.threadId())).sum();
                sleep(millis(500));
                return used == own.stream().mapToLong(t -> clock.getThreadCpuTime(t.threadId())).sum();
            });
        }
    }

    @Test
    void anIdlePStealsTheRunNextSlotOfABusyOne() {
        Rig.runWithoutRetakes(
                2,
                () -> {
                    for (int round = 0; round < 200; round++) {
                        Chan<Integer> wake = chan();
                        var received = new AtomicInteger();
                        Rig.parked(scheduler(), () -> received.set(wake.recv()));
                        wake.send(7);
                        Rig.spinUntil(() -> received.get() != 0);
                        assertThat(received).hasValue(7);
                    }
                });
    }
}
