package dev.weft.bench.harness;

import java.io.IOException;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What one run of wrk found. Errors are those of sockets and statuses together. */
record Load(double requestsPerSecond, double p99Millis, long errors) {
    private static final Pattern RATE = Pattern.compile("Requests/sec:\\s+([\\d.]+)");
    private static final Pattern P99 = Pattern.compile(" 99%\\s+([\\d.]+)(us|ms|s|m)");
    private static final Pattern ERRORS = Pattern.compile("(?:Socket errors|Non-2xx or 3xx responses):(.*)");

    static Load parse(String output) throws IOException {
        Matcher rate = RATE.matcher(output);
        Matcher p99 = P99.matcher(output);
        if (!rate.find() || !p99.find()) {
            throw new IOException("wrk gave no result: " + output);
        }
        double unitMillis =
                switch (p99.group(2)) {
                    case "us" -> 0.001;
                    case "ms" -> 1;
                    case "s" -> 1000;
                    default -> 60_000;
                };
        long errors =
                ERRORS.matcher(output)
                        .results()
                        .flatMap(line -> Arrays.stream(line.group(1).split("\\D+", -1)))
                        .filter(count -> !count.isEmpty())
                        .mapToLong(Long::parseLong)
                        .sum();
        return new Load(Double.parseDouble(rate.group(1)), Double.parseDouble(p99.group(1)) * unitMillis, errors);
    }
}
