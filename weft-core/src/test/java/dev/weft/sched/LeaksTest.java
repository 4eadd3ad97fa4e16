package dev.weft.sched;

import static dev.weft.Weft.chan;
import static dev.weft.Weft.go;
import static dev.weft.Weft.ticker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.chan.Chan;
import dev.weft.sync.WaitGroup;
import dev.weft.testkit.Child;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.lang.ref.Cleaner;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

class LeaksTest {
    @AutoClose final Scheduler scheduler = Scheduler.builder().procs(2).build();

    @ParameterizedTest
    @CsvSource({
        "-XX:+UseG1GC, 3",
        "-XX:+UseParallelGC --finalization=disabled, 3",
        "-XX:+UseG1GC -XX:+DisableExplicitGC, 3",
        "-XX:+UseG1GC -XX:+ExplicitGCInvokesConcurrent, 3",
        "-XX:+UseShenandoahGC, 0",
        "-XX:+UseZGC, 0"
    })
    void exactlyTheUnreachableAreListedAndStayListed(String options, int unwoundByClose) throws Exception {
        assertThat(Child.jvm(Scenario.class, options.split(" ")).run().assertSuccess().lines())
                .containsExactly(
                        "[lost in lose, lost in lose, lost in lose]",
                        "[lost in lose, lost in lose, lost in lose]",
                        "3 listed, " + unwoundByClose + " unwound");
    }

    @Test
    void withNoCollectorItSaysSo() throws Exception {
        var result =
                Child.jvm(Scenario.class, "-XX:+UnlockExperimentalVMOptions", "-XX:+UseEpsilonGC", "-Xmx256m").run();
        assertThat(result.err()).contains("UnsupportedOperationException: Finding stuck goroutines needs a JVM that");
    }

    static final class Scenario {
        private static final AtomicInteger UNWOUND = new AtomicInteger();

        public static void main(String[] args) {
            long listed;
            try (var scheduler = Scheduler.builder().procs(2).build()) {
                scheduler.run(() -> check(scheduler));
                listed = scheduler.goroutines().stream().filter(g -> g.name().equals("lost")).count();
            }
            System.out.println(listed + " listed, " + UNWOUND + " unwound");
        }

        private static void check(Scheduler scheduler) throws InterruptedException {
            for (int i = 0; i < 3; i++) go("lost", Scenario::lose);
            Chan<Integer> held = chan();
            var healthy = new WaitGroup();
            healthy.go(held::recv);
            healthy.go(held::recv);
            go(() -> ticker(Duration.ofMillis(10)).forEach(_ -> {}));
            Settled.until(() -> {
                Stats stats = scheduler.stats();
                return stats.waiting() == 6 && stats.idleProcs() == 1;
            });
            for (int round = 0; round < 2; round++) {
                System.out.println(
                        scheduler.leaks().stream()
                                .map(g -> g.name() + " in " + g.stack().getLast().getMethodName())
                                .toList());
            }
            held.send(1);
            held.send(2);
            healthy.await();
            assertThat(scheduler.stats().goroutines()).isEqualTo(5);
        }

        private static void lose() {
            try {
                chan().recv();
            } finally {
                UNWOUND.incrementAndGet();
            }
        }
    }

    @Test
    void whatATimerOrACleanerWillWakeIsNoLeak() throws Exception {
        var cleaner = Cleaner.create();
        var cleaned = new CountDownLatch(1);
        scheduler.go(() -> Thread.sleep(Duration.ofHours(1)));
        scheduler.go(() -> new CountDownLatch(1).await(1, TimeUnit.HOURS));
        scheduler.go(() -> new CompletableFuture<Integer>().completeOnTimeout(1, 1, TimeUnit.HOURS).get());
        scheduler.go(() -> {
            Chan<Integer> gone = chan();
            cleaner.register(new Object(), gone::close);
            gone.recv();
            cleaned.countDown();
        });
        Settled.parked(scheduler);
        assertThat(scheduler.leaks()).isEmpty();
        cleaned.await();
    }

    @Test
    void probingLosesNoGoroutineOfABusyScheduler() throws Exception {
        var done = new CountDownLatch(200);
        var stop = new CountDownLatch(1);
        for (int i = 0; i < 200; i++) {
            scheduler.go(() -> {
                while (stop.getCount() > 0) {
                    Chan<Integer> reply = chan();
                    go(() -> reply.send(1));
                    reply.recv();
                }
                done.countDown();
            });
        }
        for (int i = 0; i < 10; i++) {
            assertThat(scheduler.leaks()).isEmpty();
        }
        stop.countDown();
        done.await();
        Settled.parked(scheduler);
        assertThat(scheduler.goroutines()).isEqualTo(List.of());
    }
}
