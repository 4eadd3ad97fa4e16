package dev.weft.bench;

import dev.weft.bench.goroutines.WeftRunner;
import dev.weft.bench.threads.ThreadsRunner;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Runs rows on one contestant in this JVM, with the options and output of the Go program.
 *
 * <p>It reads its own arguments, so that it needs only weft-core and loads nothing that would change the cold run or
 * the time to the first goroutine.
 */
public final class Measure {
    private static final String USAGE = "usage: Measure weft|threads|kotlin [--scale F] [--runs N] workload ...";

    private Measure() {}

    public static void main(String[] args) throws Exception {
        if (args.length < 2) {
            throw new IllegalArgumentException(USAGE);
        }
        var words = new ArrayDeque<>(List.of(args));
        Runner runner = runner(words.remove());
        double scale = 1;
        int runs = 5;
        var rows = new ArrayList<Row>();
        while (!words.isEmpty()) {
            String word = words.remove();
            switch (word) {
                case "--scale" -> scale = Double.parseDouble(words.remove());
                case "--runs" -> runs = Integer.parseInt(words.remove());
                default -> rows.add(Row.of(word));
            }
        }
        for (Row row : rows) {
            measure(runner, row, new Size(scale), runs);
        }
    }

    private static Runner runner(String name) throws ReflectiveOperationException {
        return switch (name) {
            case "weft" -> new WeftRunner();
            case "threads" -> new ThreadsRunner();
            // Compiled only under the Maven profile "kotlin".
            case "kotlin" ->
                    Class.forName("dev.weft.bench.coroutines.KotlinRunner")
                            .asSubclass(Runner.class)
                            .getConstructor()
                            .newInstance();
            default -> throw new IllegalArgumentException(USAGE);
        };
    }

    private static void measure(Runner runner, Row row, Size size, int runs) throws Exception {
        Workload workload = runner.find(row);
        if (workload == null) {
            return;
        }
        double[] figures = new double[row.isOnce() ? 1 : runs];
        for (int run = row.isOnce() ? 0 : -1; run < figures.length; run++) {
            long cpu = row == Row.STARTUP ? 0 : cpuNanos();
            long start = System.nanoTime();
            double figure = runner.run(workload, size);
            long wall = System.nanoTime() - start;
            System.out.println(new Sample(row, figure, wall, cpuNanos() - cpu).line());
            if (run >= 0) {
                figures[run] = figure;
            }
        }
        System.out.printf(Locale.ROOT, "%s %.1f %s%n", row.id(), Statistics.median(figures), row.unit());
    }

    private static long cpuNanos() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos();
    }
}
