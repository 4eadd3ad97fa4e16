package dev.weft.bench.harness;

import static dev.weft.bench.harness.Launcher.requirePositive;

import dev.weft.bench.Row;
import dev.weft.bench.Row.Suite;
import dev.weft.bench.Sample;

import org.jspecify.annotations.Nullable;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;

/** Runs rows on contestants in turn, each in a process of its own, and prints the comparison. */
@Command(
        name = "bench/run",
        sortOptions = false,
        description = "Runs workloads on Weft and its peers in turn, and prints Markdown tables.",
        footer = "Other commands: bench/run http --help, bench/run jmh -h")
public final class Compare implements Callable<Integer> {
    @Mixin Launcher launcher = new Launcher();

    @Parameters(paramLabel = "WORKLOAD", description = "Default: the throughput suite.")
    List<String> named = new ArrayList<>();

    @Option(
            names = "--suite",
            split = ",",
            paramLabel = "SUITE",
            description = "Of throughput, extra, latency, memory, weaving, runtime and all.")
    List<String> suites = new ArrayList<>();

    @Option(names = "--scale", description = "Multiplies each size. Default: ${DEFAULT-VALUE}.")
    double scale = 1;

    @Option(names = "--rounds", description = "Processes for each row. Default: ${DEFAULT-VALUE}.")
    int rounds = 3;

    @Option(names = "--warmups", description = "Uncounted runs a process. Default: ${DEFAULT-VALUE}.")
    int warmups = 2;

    @Option(names = "--runs", description = "Counted runs a process. Default: ${DEFAULT-VALUE}.")
    int runs = 3;

    @Option(names = "--one-process", description = "Run the ns/op rows one after another in one JVM.")
    boolean oneProcess;

    @Option(
            names = "--timeout",
            paramLabel = "SECONDS",
            description = "For one run, times the scale if above 1. Default: ${DEFAULT-VALUE}.")
    double timeoutSeconds = 30;

    @Option(names = "--svg", paramLabel = "FILE", description = "Write a bar chart of the leads.")
    @Nullable Path svg;

    public static void main(String[] args) {
        Launcher.exit(new Compare(), args);
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        requirePositive("--scale", scale);
        requirePositive("--rounds", rounds);
        requirePositive("--warmups", warmups);
        requirePositive("--runs", runs);
        requirePositive("--timeout", timeoutSeconds);
        List<Row> rows = rows();
        var results = new Results(rows, contestants(rows));
        var order = new ArrayList<>(results.contestants);
        for (int round = 1; round <= rounds; round++) {
            for (List<Row> batch : batches(rows)) {
                for (Contestant who : order) {
                    System.err.printf(
                            "round %d of %d: %s on %s%n",
                            round, rounds, batch.stream().map(Row::id).toList(), who.name());
                    run(who, batch, results);
                }
            }
            Collections.rotate(order, -1);
        }
        System.out.printf(
                "Scale %s, %d Ps, %d rounds of %d runs after %d warm-ups, Java %s.%n%n%s",
                scale, launcher.procs, rounds, runs, warmups, Runtime.version(), Report.of(results));
        if (svg != null) {
            Files.writeString(svg, Chart.of(results));
        }
        return results.hasFault() ? 1 : 0;
    }

    private List<Row> rows() {
        var rows = EnumSet.noneOf(Row.class);
        named.forEach(id -> rows.add(Row.of(id)));
        for (String suite : suites.isEmpty() && named.isEmpty() ? List.of("throughput") : suites) {
            List<Row> members =
                    Arrays.stream(Row.values())
                            .filter(row -> suite.equals("all") || row.suite().name().equalsIgnoreCase(suite))
                            .toList();
            if (members.isEmpty()) {
                throw new IllegalArgumentException(
                        ("no suite '" + suite + "'; there are all and " + List.of(Suite.values()))
                                .toLowerCase(Locale.ROOT));
            }
            rows.addAll(members);
        }
        return List.copyOf(rows);
    }

    private List<Contestant> contestants(List<Row> rows) {
        long weaving = rows.stream().filter(row -> row.suite() == Suite.WEAVING).count();
        if (weaving == rows.size()) {
            return launcher.contestants("weft", "woven");
        }
        return weaving > 0
                ? launcher.contestants("weft", "woven", "go", "threads")
                : launcher.contestants("weft", "go", "threads");
    }

    /** Divides the rows among processes. */
    private List<List<Row>> batches(List<Row> rows) {
        var batches = new ArrayList<List<Row>>();
        List<Row> shared = rows.stream().filter(row -> oneProcess && row.isPerOperation()).toList();
        if (!shared.isEmpty()) {
            batches.add(shared);
        }
        rows.stream().filter(row -> !shared.contains(row)).map(List::of).forEach(batches::add);
        return batches;
    }

    private void run(Contestant who, List<Row> batch, Results results) throws IOException, InterruptedException {
        List<Row> rows = batch.stream().filter(row -> results.cell(row, who).mishap == null).toList();
        if (rows.isEmpty()) {
            return;
        }
        Path output = Files.createTempFile("weft-bench", ".txt");
        try {
            // Every contestant adds the first warm-up itself.
            String mishap = await(launcher.measure(who, rows, scale, warmups - 1 + runs, output), output);
            List<Sample> samples =
                    Files.readAllLines(output).stream().flatMap(line -> Sample.parse(line).stream()).toList();
            for (Row row : rows) {
                List<Sample> own = samples.stream().filter(sample -> sample.row() == row).toList();
                if (own.size() >= (row.isOnce() && mishap == null ? 1 : warmups + runs)) {
                    results.cell(row, who).add(own, warmups);
                } else if (mishap != null) {
                    results.cell(row, who).mishap = mishap;
                }
            }
        } finally {
            Files.delete(output);
        }
    }

    /** Waits for as long as the process keeps reporting, and returns its mishap if it had one. */
    private @Nullable String await(Process process, Path output) throws IOException, InterruptedException {
        var patience = Duration.ofMillis((long) (1000 * timeoutSeconds * Math.max(1, scale)));
        long reported = 0;
        while (!process.waitFor(patience)) {
            if (Files.size(output) == reported) {
                process.destroyForcibly().waitFor();
                return Results.TIMED_OUT;
            }
            reported = Files.size(output);
        }
        return process.exitValue() == 0 ? null : Results.FAILED;
    }
}
