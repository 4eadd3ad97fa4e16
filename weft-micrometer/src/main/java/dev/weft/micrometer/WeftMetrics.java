package dev.weft.micrometer;

import dev.weft.sched.Latency;
import dev.weft.sched.Scheduler;
import dev.weft.sched.Stats;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.ToDoubleFunction;

/**
 * The meters of one scheduler, all named {@code weft.*} and tagged with {@code scheduler}. They are read when the
 * registry asks, and cost the scheduler nothing in between. Closing removes them, and leaves the scheduler open.
 */
public final class WeftMetrics implements MeterBinder, AutoCloseable {
    /** Every second bucket, from a microsecond to four seconds. */
    private static final int FIRST_BUCKET = 2;

    private static final int LAST_BUCKET = 24;

    private final Scheduler scheduler;
    private final Tags tags;
    private final List<Runnable> removals = new ArrayList<>();

    /** Meters for this scheduler. */
    public WeftMetrics(Scheduler scheduler) {
        this(scheduler, Tags.empty());
    }

    /** Meters with more tags. One called {@code scheduler} replaces the scheduler's own name. */
    public WeftMetrics(Scheduler scheduler, Iterable<Tag> tags) {
        this.scheduler = Objects.requireNonNull(scheduler, "scheduler");
        this.tags = Tags.of("scheduler", scheduler.name()).and(Objects.requireNonNull(tags, "tags"));
    }

    @Override
    public synchronized void bindTo(MeterRegistry registry) {
        gauge(registry, "procs", "How many goroutines may run at once", Stats::procs);
        gauge(registry, "procs.idle", "Processors with nothing to run", Stats::idleProcs);
        gauge(registry, "threads", "OS threads that carry goroutines", Stats::threads);
        gauge(registry, "timers", "Pending timers", Stats::timers);

        String goroutines = "Goroutines that have started and not ended";
        gauge(registry, "goroutines", goroutines, Stats::running, "state", "running");
        gauge(registry, "goroutines", goroutines, Stats::inSyscall, "state", "syscall");
        gauge(registry, "goroutines", goroutines, Stats::runnable, "state", "runnable");
        gauge(registry, "goroutines", goroutines, Stats::waiting, "state", "waiting");

        String queued = "The length of the run queues";
        gauge(registry, "queued", queued, Stats::globalQueue, "queue", "global");
        gauge(registry, "queued", queued, s -> s.localQueues().stream().mapToInt(n -> n).sum(), "queue", "local");

        counter(registry, "started", "Goroutines started", Stats::started);
        counter(registry, "steals", "Times that a processor took work from another", Stats::steals);
        counter(registry, "handoffs", "Times that a processor was taken from a thread", Stats::handoffs);
        counter(registry, "preemptions", "Times that a goroutine gave way when asked", Stats::preemptions);

        String waits = "Sampled waits from runnable to running that were at most le seconds";
        for (int bucket = FIRST_BUCKET; bucket <= LAST_BUCKET; bucket += 2) {
            int covered = bucket + 1;
            String seconds = BigDecimal.valueOf(Latency.upperBound(bucket).toNanos(), 9).toPlainString();
            counter(registry, "latency", waits, s -> (double) samples(s.latency(), covered), "le", seconds);
        }
        counter(registry, "latency", waits, s -> (double) s.latency().samples(), "le", "+Inf");
    }

    /** Removes the meters from every registry that they were bound to. */
    @Override
    public synchronized void close() {
        removals.forEach(Runnable::run);
        removals.clear();
    }

    private static long samples(Latency latency, int buckets) {
        return new Latency(latency.counts().subList(0, buckets)).samples();
    }

    private void gauge(MeterRegistry registry, String name, String help, ToDoubleFunction<Stats> value, String... tag) {
        var builder = Gauge.builder("weft." + name, scheduler, s -> value.applyAsDouble(s.stats()));
        keep(registry, builder.description(help).tags(tags.and(tag)).register(registry));
    }

    private void counter(
            MeterRegistry registry, String name, String help, ToDoubleFunction<Stats> value, String... tag) {
        var builder = FunctionCounter.builder("weft." + name, scheduler, s -> value.applyAsDouble(s.stats()));
        keep(registry, builder.description(help).tags(tags.and(tag)).register(registry));
    }

    private void keep(MeterRegistry registry, Meter meter) {
        removals.add(() -> registry.remove(meter));
    }
}
