package dev.weft.sched;

import static dev.weft.Weft.chan;
import static dev.weft.Weft.go;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.weft.Weft;
import dev.weft.internal.sched.Engine;
import dev.weft.internal.sched.Settings;
import dev.weft.testkit.Child;

import org.junit.jupiter.api.Test;

import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;

import javax.management.ObjectName;
import javax.management.openmbean.CompositeData;

class MetricsTest {
    @Test
    void countsGoroutinesByStateAndTimesTheirWaits() throws Exception {
        try (var scheduler = Scheduler.builder().procs(2).build()) {
            scheduler.run(() -> {
                for (int i = 0; i < 1000; i++) go(() -> chan().recv());
            });
            Settled.parked(scheduler);
            Stats stats = scheduler.stats();
            assertThat(List.of(stats.started(), stats.waiting(), stats.running(), stats.runnable()))
                    .containsExactly(1001L, 1000L, 0L, 0L);
            assertThat(stats.localQueues()).containsExactly(0, 0);
            assertThat(stats.latency().samples()).isBetween(5L, 100L);
        }
    }

    @Test
    void queuedGoroutinesAreCountedAndListed() {
        var oneThread = new Settings(1, 1, Settings.DEFAULT_IDLE_TIMEOUT, false, null);
        try (var scheduler = Scheduler.of(Engine.open(oneThread))) {
            scheduler.run(() -> {
                // Being preempted lets the new goroutine run, so this looks until it has caught one in the queue.
                do {
                    go("queued", () -> {});
                } while (scheduler.stats().runnable() == 0
                        || scheduler.goroutines().stream()
                                .noneMatch(
                                        g -> g.name().equals("queued") && g.state() == GoroutineInfo.State.RUNNABLE));
                assertThat(scheduler.stats().running()).isEqualTo(1);
            });
        }
    }

    @Test
    void quantilesAreUpperBoundsOfBuckets() {
        var latency = new Latency(List.of(0L, 98L, 1L, 1L));
        assertThat(latency.quantile(0)).isEqualTo(Duration.ofNanos(512));
        assertThat(latency.quantile(0.99)).isEqualTo(Duration.ofNanos(1024));
        assertThat(latency.quantile(1)).isEqualTo(Duration.ofNanos(2048));
        assertThat(latency.since(latency).quantile(1)).isZero();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> latency.quantile(Double.NaN))
                .withMessageContaining("fraction");
    }

    @Test
    void theMBeanLastsUntilClose() throws Exception {
        var server = ManagementFactory.getPlatformMBeanServer();
        ObjectName name;
        try (var scheduler = Scheduler.builder().procs(3).build()) {
            name = new ObjectName(scheduler.registerMBean());
            assertThat(scheduler.registerMBean()).isEqualTo(name.toString());
            scheduler.go("lost", () -> chan().recv());
            Settled.parked(scheduler);
            var stats = (CompositeData) server.getAttribute(name, "Stats");
            assertThat(stats.getAll(new String[] {"procs", "waiting"})).containsExactly(3, 1L);
            assertThat((String) server.invoke(name, "leaks", null, null)).startsWith("lost #1 [chan receive");
        }
        assertThat(server.isRegistered(name)).isFalse();
    }

    @Test
    void propertiesSwitchOnTheSchedTraceAndJmx() throws Exception {
        var result =
                Child.jvm(Observed.class, "-Dweft.schedtrace=10", "-Dweft.jmx=true", "-Dweft.procs=2")
                        .run()
                        .assertSuccess();
        assertThat(result.err())
                .containsPattern("SCHED weft-0 \\d+ms: procs=2 .* runqueue=\\d+ \\[\\d+, \\d+] .* p99=");
        assertThat(result.lines()).containsExactly("true");
        assertThat(Child.jvm(Plain.class, "-Dweft.schedtrace=1s").run().err())
                .contains("-Dweft.schedtrace must be a positive number of milliseconds, not \"1s\"");
    }

    @Test
    void nothingOfItLoadsUnlessAskedFor() throws Exception {
        assertThat(Child.jvm(Plain.class, "-Xlog:class+load").run().assertSuccess().out())
                .contains("dev.weft.sched.Run ")
                .doesNotContain("jdk.jfr.", "javax.management.MBeanServer ", "dev.weft.sched.Observation");
    }

    static final class Plain {
        public static void main(String[] args) {
            Weft.run(() -> {});
        }
    }

    static final class Observed {
        public static void main(String[] args) throws Exception {
            var printed = new CountDownLatch(1);
            System.setErr(
                    new PrintStream(System.err, true) {
                        @Override
                        public void println(String line) {
                            super.println(line);
                            printed.countDown();
                        }
                    });
            Weft.run(printed::await);
            var name = new ObjectName("dev.weft:type=Scheduler,name=weft-0");
            System.out.println(ManagementFactory.getPlatformMBeanServer().isRegistered(name));
        }
    }
}
