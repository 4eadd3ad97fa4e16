package dev.weft.micrometer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Weft;
import dev.weft.chan.Chan;
import dev.weft.sched.Scheduler;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

import java.util.Comparator;

class WeftMetricsTest {
    @AutoClose final Scheduler scheduler = Scheduler.builder().procs(3).build();
    final SimpleMeterRegistry registry = new SimpleMeterRegistry();

    @Test
    void metersFollowTheSchedulerAndOutliveTheirBinder() throws Exception {
        new WeftMetrics(scheduler).bindTo(registry);
        Chan<Integer> never = Weft.chan();
        scheduler.run(() -> {
            for (int i = 0; i < 1000; i++) Weft.go(never::recv);
        });
        while (scheduler.stats().idleProcs() < 3 || scheduler.stats().waiting() < 1000) Thread.sleep(5);
        System.gc();

        assertThat(registry.get("weft.procs").tag("scheduler", scheduler.name()).gauge().value()).isEqualTo(3);
        assertThat(registry.get("weft.goroutines").tag("state", "waiting").gauge().value()).isEqualTo(1000);
        assertThat(registry.get("weft.started").functionCounter().count()).isEqualTo(1001);
        var buckets =
                registry.get("weft.latency").functionCounters().stream()
                        .sorted(
                                Comparator.comparing(
                                        c -> Double.valueOf(c.getId().getTag("le").replace("Inf", "Infinity"))))
                        .map(FunctionCounter::count)
                        .toList();
        assertThat(buckets).hasSize(13).isSorted();
        assertThat(buckets.getLast()).isPositive().isEqualTo((double) scheduler.stats().latency().samples());
    }

    @Test
    void closingRemovesOnlyItsOwnMeters() {
        try (var other = Scheduler.builder().procs(1).build()) {
            new WeftMetrics(other, Tags.of("scheduler", "batch")).bindTo(registry);
            try (var metrics = new WeftMetrics(scheduler)) {
                metrics.bindTo(registry);
                assertThat(registry.get("weft.procs").gauges()).hasSize(2);
            }
            assertThat(registry.getMeters())
                    .isNotEmpty()
                    .allMatch(meter -> "batch".equals(meter.getId().getTag("scheduler")));
        }
    }
}
