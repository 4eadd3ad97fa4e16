package dev.weft.test;

import static dev.weft.Weft.*;
import static dev.weft.test.Virtual.*;

import static org.assertj.core.api.Assertions.*;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weft.Weft;
import dev.weft.chan.Chan;
import dev.weft.chan.Selected;
import dev.weft.sched.GoroutineInfo;
import dev.weft.sync.Group;
import dev.weft.sync.Mutex;
import dev.weft.sync.WaitGroup;
import dev.weft.testkit.Child;

import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.LongStream;

class SimulationTest {
    private static final int SEEDS = 60;

    /** Uses every source of choice, the JDK's locks too, and returns all that it saw. */
    static String story() throws Exception {
        var log = new StringBuffer();
        var monitor = new Object();
        var lock = new ReentrantLock();
        var turn = new AtomicInteger();
        Chan<Integer> left = chan(1);
        Chan<Integer> right = chan();
        try (var group = Group.open()) {
            for (int i = 0; i < 4; i++) {
                int n = i;
                group.go(() -> {
                    sleep(SECOND);
                    log.append('s').append(n);
                    synchronized (monitor) {
                        log.append('m').append(n);
                        (n % 2 == 0 ? left : right).send(n);
                        turn.incrementAndGet();
                        monitor.notifyAll();
                        while (turn.get() < 4) {
                            monitor.wait();
                        }
                        log.append('w').append(n);
                    }
                    lock.lock();
                    try {
                        gosched();
                        log.append('l').append(n);
                    } finally {
                        lock.unlock();
                    }
                });
            }
            for (int i = 0; i < 4; i++) {
                sleep(SECOND);
                log.append(select(left, right));
            }
        }
        go(() -> {});
        afterFunc(SECOND, () -> log.append("never"));
        return log + " " + scheduler().goroutines().stream().map(GoroutineInfo::id).toList() + " " + now();
    }

    static List<String> explored() {
        var stories = new ArrayList<String>();
        Simulation.explore(SEEDS, () -> stories.add(story()));
        return stories;
    }

    static final class Teller {
        public static void main(String[] args) {
            explored().forEach(System.out::println);
        }
    }

    @Test
    void aSeedGivesTheSameRunAloneAsAfterOthers() {
        var alone = new ArrayList<String>();
        LongStream.rangeClosed(1, SEEDS).forEach(seed -> Simulation.run(seed, () -> alone.add(story())));
        assertThat(explored()).isEqualTo(alone);
        assertThat(new HashSet<>(alone)).hasSizeGreaterThan(SEEDS / 2);
    }

    @Test
    void aSeedGivesTheSameRunInAnotherJvm() throws Exception {
        assertThat(Child.jvm(Teller.class, "-XX:ActiveProcessorCount=1").run().assertSuccess().lines())
                .isEqualTo(explored());
    }

    @Test
    void simulationsRunInParallel() throws Exception {
        List<String> expected = explored();
        try (var threads = Executors.newFixedThreadPool(3)) {
            var results = LongStream.range(0, 3).mapToObj(_ -> threads.submit(SimulationTest::explored)).toList();
            results.forEach(result -> assertThat(result).succeedsWithin(seconds(50)).isEqualTo(expected));
        }
        assertThat(Weft.<List<String>>call(SimulationTest::explored)).isEqualTo(expected);
    }

    @Test
    void everyOrderAndEveryReadyCaseTurnsUp() {
        var orders = new HashSet<List<Integer>>();
        var cases = new HashSet<Integer>();
        Simulation.explore(
                200,
                () -> {
                    Chan<Integer> woken = chan(3);
                    List.of(0, 1, 2).forEach(n -> afterFunc(SECOND, () -> woken.send(n)));
                    orders.add(woken.stream().limit(3).toList());
                    woken.close();
                    cases.add(select(List.of(woken, woken, woken)).index());
                });
        assertThat(orders).hasSize(6);
        assertThat(cases).hasSize(3);
    }

    @Test
    void exploreRunsTheTaskThatManyTimes() {
        var runs = new AtomicInteger();
        Simulation.explore(600, runs::incrementAndGet);
        assertThat(runs).hasValue(600);
    }

    @Test
    void aFailureGivesItsSeedItsStepsAndADump() {
        var cause = new IOException("disk on fire");
        var error =
                assertThrows(
                        SimulationError.class,
                        () ->
                                Simulation.run(
                                        1L << 40,
                                        () -> {
                                            Chan<Integer> never = chan();
                                            go(
                                                    "writer",
                                                    () -> {
                                                        sleep(SECOND);
                                                        throw cause;
                                                    });
                                            never.recv();
                                        }));
        assertThat(error.seed()).isEqualTo(1L << 40);
        assertThat(error.getCause()).isSameAs(cause);
        assertThat(error.getMessage())
                .startsWith("Simulation failed with seed 1099511627776: writer #2 threw java.io.IOException: disk")
                .contains("Simulation.run(1099511627776L, task)", "the clock moves to PT1S", "main #1 [chan receive]")
                .containsPattern("writer #2 calls sleep at .*\\(SimulationTest.java:\\d+\\)")
                .containsPattern("main #1 calls recv at .*\\(SimulationTest.java:\\d+\\)");
    }

    @Test
    void aFailureThatDoesNotReplaySaysSo() {
        var runs = new AtomicInteger();
        assertThatThrownBy(() -> Simulation.explore(10, () -> assertThat(runs.incrementAndGet()).isNotEqualTo(3)))
                .hasMessageContainingAll("seed 3", "did not replay");
    }

    @Test
    void aDeadlockFailsAndFinallyBlocksRun() {
        var cleaned = new AtomicBoolean();
        var error =
                failureOf(() -> {
                    try {
                        chan().recv();
                    } finally {
                        cleaned.set(true);
                    }
                });
        assertThat(error).hasMessageContainingAll("deadlock", "main #1 [chan receive]");
        assertThat(cleaned).isTrue();
    }

    @Test
    void aDeadlockInTheJdkFails() {
        assertThat(failureOf(() -> new CompletableFuture<>().join())).hasMessageContaining("deadlock");
        var monitors = List.of(new Object(), new Object());
        var error =
                failureOf(() -> {
                    var both = new WaitGroup();
                    for (var order : List.of(monitors, monitors.reversed())) {
                        both.go(() -> {
                            synchronized (order.getFirst()) {
                                sleep(SECOND);
                                synchronized (order.getLast()) {
                                    gosched();
                                }
                            }
                        });
                    }
                    both.await();
                });
        assertThat(error).hasMessageContaining("deadlock");
    }

    @Test
    void aGoroutineLeftBehindFails() {
        assertThat(failureOf(() -> go("forgotten", () -> chan().recv())))
                .hasMessageContainingAll("1 goroutine is left behind", "forgotten #2 [chan receive]");
        assertThat(failureOf(() -> go(() -> sleep(SECOND)))).hasMessageContaining("left behind");
    }

    @Test
    void aFailureThatNobodyReadsFails() {
        var error = failureOf(() -> async(() -> Integer.parseInt("x")));
        assertThat(error).hasMessageContaining("nobody read").hasCauseInstanceOf(NumberFormatException.class);
        Simulation.explore(
                20, () -> assertThrows(NumberFormatException.class, async(() -> Integer.parseInt("x"))::await));
    }

    @Test
    void anEndlessRunFailsAtTheStepLimitAndStops() {
        var turns = new AtomicInteger();
        var error =
                assertThrows(
                        SimulationError.class,
                        () ->
                                Simulation.run(
                                        1,
                                        Limits.DEFAULT.withSteps(500),
                                        () -> {
                                            while (true) {
                                                turns.incrementAndGet();
                                                Thread.yield();
                                            }
                                        }));
        assertThat(error).hasMessageContaining("step limit of 500");
        int atTheEnd = turns.get();
        assertThatThrownBy(() ->
                        Simulation.explore(1, Limits.DEFAULT.withSteps(900), () -> ticker(SECOND).forEach(_ -> {})))
                .hasMessageContaining("step limit of 900");
        assertThat(turns).hasValue(atTheEnd);
    }

    @Simulated(steps = 20_000)
    void pollingStarvesNobody() {
        Chan<Integer> ready = chan(1);
        go(() -> ready.send(1));
        while (select(ready, otherwise()) instanceof Selected.Second(_)) {}
        assertThat(elapsed()).isZero();
    }

    @Simulated
    void awaitIdleWaitsForOthersAndNotForTime() {
        var stage = new AtomicInteger();
        go(() -> {
            gosched();
            stage.set(1);
            sleep(SECOND);
            stage.set(2);
        });
        Simulation.awaitIdle();
        assertThat(stage).hasValue(1);
        assertThat(Simulation.clock().instant()).isEqualTo(START);
        sleep(SECOND);
        Simulation.awaitIdle();
        assertThat(stage).hasValue(2);
        assertThat(Simulation.clock().instant()).isEqualTo(at(1));
    }

    @Simulated(schedules = 30)
    void theRestOfWeftWorksInside() throws Exception {
        try (var executor = scheduler().executor()) {
            executor.execute(() -> sleep(SECOND));
        }
        try (var _ = lockThread()) {
            Weft.run(() -> blocking(() -> sleep(CENTURY)));
        }
        scheduler().close();
        assertThat(async(Weft::now).toCompletableFuture().get()).isEqualTo(at(1).plus(CENTURY));
        assertThatIllegalStateException().isThrownBy(() -> scheduler().setProcs(2));
    }

    @Simulated(schedules = 1)
    void manyGoroutinesWakeTogether() {
        var group = new WaitGroup();
        var lock = new Mutex();
        var count = new AtomicInteger();
        for (int i = 0; i < 10_000; i++) {
            group.go(() -> {
                sleep(SECOND);
                lock.lock();
                count.incrementAndGet();
                lock.unlock();
            });
        }
        group.await();
        assertThat(count).hasValue(10_000);
    }

    @Test
    void anInterruptOfTheCallerEndsTheRun() throws Exception {
        var started = new CountDownLatch(1);
        var outcome = new CompletableFuture<Boolean>();
        var caller =
                Thread.ofPlatform()
                        .start(() -> {
                            try {
                                Simulation.run(
                                        1,
                                        Limits.DEFAULT.withSteps(Long.MAX_VALUE),
                                        () -> {
                                            started.countDown();
                                            ticker(Duration.ofNanos(1)).forEach(_ -> {});
                                        });
                            } catch (CancellationException e) {
                                outcome.complete(Thread.currentThread().isInterrupted());
                            }
                        });
        started.await();
        caller.interrupt();
        assertThat(outcome.get()).isTrue();
    }

    @Test
    void theTaskInheritsFromTheCaller() {
        var tenant = new InheritableThreadLocal<String>();
        tenant.set("north");
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        Simulation.explore(
                3,
                () -> {
                    assertThat(tenant.get()).isEqualTo("north");
                    assertThat(Thread.currentThread().getContextClassLoader()).isSameAs(loader);
                    tenant.set("south");
                });
    }

    @Test
    void misuseIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Simulation.explore(0, () -> {}))
                .withMessageContaining("schedules");
        assertThatNullPointerException().isThrownBy(() -> Simulation.run(1, null)).withMessage("task");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Limits.DEFAULT.withSteps(0))
                .withMessageContaining("steps");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Limits.DEFAULT.withStall(Duration.ZERO))
                .withMessageContaining("stall");
        assertThatIllegalStateException().isThrownBy(Simulation::awaitIdle);
        assertThat(failureOf(() -> Simulation.run(1, () -> {}))).hasMessageContaining("inside another");
        assertThat(Simulation.clock().instant()).isAfter(Instant.parse("2020-01-01T00:00:00Z"));
    }
}
