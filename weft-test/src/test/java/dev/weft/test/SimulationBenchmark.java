package dev.weft.test;

import dev.weft.sched.GoroutineInfo;
import dev.weft.sched.Scheduler;
import dev.weft.sched.Task;

import java.util.Arrays;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/**
 * How fast schedules are explored, and how often runs on the real scheduler find each planted bug. The arguments are
 * the number of plain runs (1,000) and the schedules in each timed round (50,000). Start it with weft-test/benchmark.
 */
final class SimulationBenchmark {
    private static final int ROUNDS = 5;

    /** A plain run counts as hung if its goroutines are all waiting, and have been for this long. */
    private static final long HANG = TimeUnit.MILLISECONDS.toNanos(50);

    private SimulationBenchmark() {}

    public static void main(String[] args) {
        int runs = args.length > 0 ? Integer.parseInt(args[0]) : 1_000;
        int schedules = args.length > 1 ? Integer.parseInt(args[1]) : 50_000;
        speed(PlantedBug.CHECK_THEN_ACT, schedules);
        speed(PlantedBug.FIVE_PHILOSOPHERS, schedules);

        Thread.setDefaultUncaughtExceptionHandler((_, _) -> {}); // Each failure also reaches its task.
        System.out.printf(
                "%n| Bug | Failures in %d plain runs | First failing schedule |%n| --- | ---: | ---: |%n", runs);
        for (PlantedBug bug : PlantedBug.values()) {
            System.out.printf("| %s | %d | %s |%n", words(bug), plainFailures(bug.broken(), runs), firstSeed(bug));
        }
    }

    private static void speed(PlantedBug bug, int schedules) {
        Simulation.explore(schedules, bug.fixed());
        var rates = new double[ROUNDS];
        for (int i = 0; i < ROUNDS; i++) {
            long start = System.nanoTime();
            Simulation.explore(schedules, bug.fixed());
            rates[i] = schedules * 1e9 / (System.nanoTime() - start);
        }
        Arrays.sort(rates);
        System.out.printf(
                Locale.ROOT,
                "%s, fixed: %.0f schedules a second (median of %d rounds; %.0f to %.0f)%n",
                words(bug),
                rates[ROUNDS / 2],
                ROUNDS,
                rates[0],
                rates[ROUNDS - 1]);
    }

    private static String firstSeed(PlantedBug bug) {
        try {
            Simulation.explore(1_000, bug.broken());
            return "none";
        } catch (SimulationError e) {
            return Long.toString(e.seed());
        }
    }

    /** Hung goroutines are left where they are: closing their scheduler would wait for them. */
    private static int plainFailures(Task task, int runs) {
        Scheduler scheduler = Scheduler.builder().build();
        int failures = 0;
        for (int i = 0; i < runs; i++) {
            var failed = new AtomicBoolean();
            long hung = scheduler.stats().goroutines();
            scheduler.go(() -> {
                try {
                    task.run();
                } catch (RuntimeException e) {
                    failed.set(true);
                }
            });
            failures += hangs(scheduler, hung) || failed.get() ? 1 : 0;
        }
        return failures;
    }

    private static boolean hangs(Scheduler scheduler, long hungBefore) {
        long start = System.nanoTime();
        while (scheduler.stats().goroutines() > hungBefore) {
            if (System.nanoTime() - start > HANG
                    && scheduler.goroutines().stream().allMatch(SimulationBenchmark::isStuck)) {
                return scheduler.stats().goroutines() > hungBefore;
            }
            LockSupport.parkNanos(50_000);
        }
        return false;
    }

    private static boolean isStuck(GoroutineInfo goroutine) {
        return goroutine.waited().toNanos() >= HANG;
    }

    private static String words(PlantedBug bug) {
        return bug.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
