package dev.weft.bench;

import java.util.Locale;
import java.util.Optional;

/** One run, as a contestant's process reports it on a line of its output. */
public record Sample(Row row, double figure, long wallNanos, long cpuNanos) {
    /** Returns the sample on this line, if it is that kind of line. */
    public static Optional<Sample> parse(String line) {
        String[] words = line.split(" ", -1);
        if (!words[0].equals("sample")) {
            return Optional.empty();
        }
        return Optional.of(
                new Sample(
                        Row.of(words[1]),
                        Double.parseDouble(words[2]),
                        Long.parseLong(words[3]),
                        Long.parseLong(words[4])));
    }

    public String line() {
        return String.format(Locale.ROOT, "sample %s %.3f %d %d", row.id(), figure, wallNanos, cpuNanos);
    }

    /** Returns how many cores the process kept busy, on average. */
    public double cores() {
        return (double) cpuNanos / wallNanos;
    }
}
