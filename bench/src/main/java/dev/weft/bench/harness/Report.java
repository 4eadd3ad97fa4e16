package dev.weft.bench.harness;

import static dev.weft.bench.harness.Table.number;

import dev.weft.bench.Row;
import dev.weft.bench.Row.Suite;
import dev.weft.bench.Sample;
import dev.weft.bench.Statistics;
import dev.weft.bench.harness.Results.Cell;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** The results as Markdown. */
final class Report {
    private static final String NONE = "-";

    private Report() {}

    static String of(Results results) {
        return medians(results) + "\n" + means(results) + "\n" + costs(results);
    }

    static String summary(double[] figures) {
        return number(Statistics.median(figures)) + " ±" + Math.round(100 * Statistics.spread(figures)) + "%";
    }

    private static Table medians(Results results) {
        var headings = new ArrayList<>(List.of("Workload", "Unit"));
        results.contestants.forEach(who -> headings.add(who.name()));
        results.peers().forEach(peer -> headings.add("Lead over " + peer.name()));
        var table = new Table(headings);
        for (Row row : results.rows) {
            var line = new ArrayList<>(List.of(row.id(), row.unit()));
            for (Contestant who : results.contestants) {
                Cell cell = results.cell(row, who);
                line.add(cell.hasFigures() ? summary(cell.figures()) : Objects.requireNonNullElse(cell.mishap, NONE));
            }
            for (Contestant peer : results.peers()) {
                var lead = results.lead(row, peer);
                line.add(lead.isPresent() ? number(lead.getAsDouble()) + "x" : NONE);
            }
            table.row(line);
        }
        return table;
    }

    private static String means(Results results) {
        var text = new StringBuilder();
        for (Suite suite : List.of(Suite.THROUGHPUT, Suite.EXTRA, Suite.WEAVING)) {
            for (Contestant peer : results.peers()) {
                double[] leads =
                        results.rows.stream()
                                .filter(row -> row.suite() == suite)
                                .flatMapToDouble(row -> results.lead(row, peer).stream())
                                .toArray();
                if (leads.length > 0) {
                    text.append(
                            String.format(
                                    Locale.ROOT,
                                    "- Lead of %s over %s on %d of the %d %s rows: **%.2fx** in geometric mean,"
                                            + " %.2fx at least.\n",
                                    results.subject().name(),
                                    peer.name(),
                                    leads.length,
                                    Arrays.stream(Row.values()).filter(row -> row.suite() == suite).count(),
                                    suite.name().toLowerCase(Locale.ROOT),
                                    Statistics.geometricMean(leads),
                                    Arrays.stream(leads).min().orElseThrow()));
                }
            }
        }
        return text.toString();
    }

    private static String costs(Results results) {
        List<Row> rows = results.rows.stream().filter(row -> !row.isOnce()).toList();
        var headings = new ArrayList<>(List.of("Workload"));
        for (Contestant who : results.contestants) {
            headings.addAll(List.of(who.name(), who.name() + " CPU", who.name() + " cold"));
        }
        var table = new Table(headings);
        for (Row row : rows) {
            var line = new ArrayList<>(List.of(row.id()));
            for (Contestant who : results.contestants) {
                Cell cell = results.cell(row, who);
                line.addAll(
                        cell.hasFigures()
                                ? List.of(number(cell.median()), cpu(row, cell), cold(cell))
                                : List.of(NONE, NONE, NONE));
            }
            table.row(line);
        }
        return rows.isEmpty() ? "" : table.toString();
    }

    /** A mean, not a median, because the JVM reads CPU time in steps of 10 ms. */
    private static String cpu(Row row, Cell cell) {
        double mean =
                cell.counted.stream()
                        .mapToDouble(sample -> sample.cores() * (row.isPerOperation() ? sample.figure() : 1))
                        .average()
                        .orElseThrow();
        return number(mean) + (row.isPerOperation() ? "" : " cores");
    }

    private static String cold(Cell cell) {
        return number(Statistics.median(cell.cold.stream().mapToDouble(Sample::figure).toArray()));
    }
}
