package dev.weft.bench.harness;

import dev.weft.bench.Row;
import dev.weft.bench.Sample;
import dev.weft.bench.Statistics;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;

/** Every sample of a comparison. The first contestant is the subject of all ratios. */
final class Results {
    static final String TIMED_OUT = "timed out";
    static final String FAILED = "failed";

    /** What one contestant did on one row. A single mishap voids its figures. */
    static final class Cell {
        final List<Sample> counted = new ArrayList<>();
        final List<Sample> cold = new ArrayList<>();
        @Nullable String mishap;

        /** Takes the samples of one process, of which the first few only warmed it up. */
        void add(List<Sample> samples, int warmups) {
            cold.add(samples.getFirst());
            counted.addAll(
                    samples.getFirst().row().isOnce()
                            ? samples.subList(0, 1)
                            : samples.subList(warmups, samples.size()));
        }

        boolean hasFigures() {
            return mishap == null && !counted.isEmpty();
        }

        double[] figures() {
            return counted.stream().mapToDouble(Sample::figure).toArray();
        }

        double median() {
            return Statistics.median(figures());
        }
    }

    private record Key(Row row, Contestant who) {}

    final List<Row> rows;
    final List<Contestant> contestants;
    private final Map<Key, Cell> cells = new HashMap<>();

    Results(List<Row> rows, List<Contestant> contestants) {
        this.rows = rows;
        this.contestants = contestants;
    }

    Cell cell(Row row, Contestant who) {
        return cells.computeIfAbsent(new Key(row, who), _ -> new Cell());
    }

    Contestant subject() {
        return contestants.getFirst();
    }

    List<Contestant> peers() {
        return contestants.subList(1, contestants.size());
    }

    /** Returns how many times better than the peer the subject is, if both have a figure. */
    OptionalDouble lead(Row row, Contestant peer) {
        Cell ours = cell(row, subject());
        Cell theirs = cell(row, peer);
        return ours.hasFigures() && theirs.hasFigures() && ours.median() > 0 && theirs.median() > 0
                ? OptionalDouble.of(row.lead(ours.median(), theirs.median()))
                : OptionalDouble.empty();
    }

    /** Whether a contestant failed, or Weft hung. That the others hang is a finding. */
    boolean hasFault() {
        return cells.entrySet().stream()
                .anyMatch(entry ->
                        switch (entry.getKey().who().kind()) {
                            case WEFT, WOVEN -> entry.getValue().mishap != null;
                            default -> FAILED.equals(entry.getValue().mishap);
                        });
    }
}
