package dev.weft.sched;

import dev.weft.internal.sched.Counters;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * A histogram of how long goroutines waited for a processor once they could run: the measure of overload. One wait in
 * 127 is timed.
 *
 * @param counts the timed waits in each bucket, which reaches from the bucket before up to its {@link #upperBound}
 */
public record Latency(List<Long> counts) {
    /** Keeps an unmodifiable copy of the list. */
    public Latency {
        counts = List.copyOf(counts);
    }

    /** What the waits in a bucket are shorter than: 256 ns for the first, and twice as long for each after it. */
    public static Duration upperBound(int bucket) {
        return Duration.ofNanos(256L << Objects.checkIndex(bucket, Counters.BUCKETS));
    }

    /** How many waits were timed. */
    public long samples() {
        return counts.stream().mapToLong(Long::longValue).sum();
    }

    /** The least upper bound that covers this fraction, from 0 to 1, of the timed waits; zero if there are none. */
    public Duration quantile(double fraction) {
        if (!(fraction >= 0 && fraction <= 1)) {
            throw new IllegalArgumentException("fraction must be from 0 to 1, not " + fraction);
        }
        long wanted = Math.max(1, (long) Math.ceil(fraction * (double) samples()));
        for (int bucket = 0; bucket < counts.size(); bucket++) {
            wanted -= counts.get(bucket);
            if (wanted <= 0) {
                return upperBound(bucket);
            }
        }
        return Duration.ZERO;
    }

    /** The waits timed since an earlier histogram of the same scheduler was taken. */
    public Latency since(Latency earlier) {
        return new Latency(
                IntStream.range(0, counts.size()).mapToObj(i -> counts.get(i) - earlier.counts.get(i)).toList());
    }

    /** The median and the 99th percentile, rounded up to microseconds. */
    @Override
    public String toString() {
        return "p50=" + micros(0.5) + "us p99=" + micros(0.99) + "us";
    }

    private long micros(double fraction) {
        return Math.ceilDiv(quantile(fraction).toNanos(), 1000);
    }
}
