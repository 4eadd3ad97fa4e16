package dev.weft.bench;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** A row of the comparison. Its {@link #id()} names the workload in every contestant. */
public enum Row {
    SPAWN(Suite.THROUGHPUT),
    TREE(Suite.THROUGHPUT),
    PINGPONG(Suite.THROUGHPUT),
    RING(Suite.THROUGHPUT),
    PIPELINE(Suite.THROUGHPUT),
    FAN(Suite.THROUGHPUT),
    SELECT(Suite.THROUGHPUT),
    MUTEX(Suite.THROUGHPUT),
    SLEEPERS(Suite.THROUGHPUT),
    ECHO(Suite.THROUGHPUT),

    POOL(Suite.EXTRA),
    PUBSUB(Suite.EXTRA),
    BATCH(Suite.EXTRA),
    LOGGER(Suite.EXTRA),
    SIEVE(Suite.EXTRA),
    FILES(Suite.EXTRA),
    CRAWL(Suite.EXTRA),
    SCATTER(Suite.EXTRA),
    ACTOR(Suite.EXTRA),
    HEDGE(Suite.EXTRA),
    SESSIONS(Suite.EXTRA),
    CACHE(Suite.EXTRA),
    COND(Suite.EXTRA),
    FUTURES(Suite.EXTRA),
    FEED(Suite.EXTRA),
    EXECUTOR(Suite.EXTRA),
    COMMIT(Suite.EXTRA),
    SHED(Suite.EXTRA),
    RACE(Suite.EXTRA),
    BRIDGE(Suite.EXTRA),
    RPC(Suite.EXTRA),

    IDLE(Suite.LATENCY, "us late, p99"),
    HOGS(Suite.LATENCY, "us late, p99"),
    HOGS_WOVEN(Suite.LATENCY, "us late, p99"),
    BLOCKERS(Suite.LATENCY, "us late, p99"),
    BLOCKERS_ANNOUNCED(Suite.LATENCY, "us late, p99"),

    PARKED(Suite.MEMORY, "bytes"),
    PARKED_5M(Suite.MEMORY, "bytes"),

    RECURSION(Suite.WEAVING),
    ARRAYS(Suite.WEAVING),
    STRINGS(Suite.WEAVING),
    H2(Suite.WEAVING),

    ECHO_JDK(Suite.RUNTIME),
    IDLE_CPU(Suite.RUNTIME, "us CPU/s"),
    SPEEDUP(Suite.RUNTIME, "times, 1 to 2 Ps"),
    STARTUP(Suite.RUNTIME, "ms");

    /** Rows that are run and reported together. */
    public enum Suite {
        THROUGHPUT,
        EXTRA,
        LATENCY,
        MEMORY,
        WEAVING,
        RUNTIME
    }

    private static final String PER_OPERATION = "ns/op";

    private final Suite suite;
    private final String unit;

    Row(Suite suite) {
        this(suite, PER_OPERATION);
    }

    Row(Suite suite, String unit) {
        this.suite = suite;
        this.unit = unit;
    }

    /** Returns the row with this id, or throws an exception that lists the ids. */
    public static Row of(String id) {
        for (Row row : values()) {
            if (row.id().equals(id)) {
                return row;
            }
        }
        throw new IllegalArgumentException(
                "no workload '" + id + "'; there are " + Arrays.stream(values()).map(Row::id).toList());
    }

    public String id() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public Suite suite() {
        return suite;
    }

    public String unit() {
        return unit;
    }

    /** Whether the figure is wall time divided by a count of operations. */
    public boolean isPerOperation() {
        return unit.equals(PER_OPERATION);
    }

    /** Whether only the first run in a process means anything. */
    public boolean isOnce() {
        return suite == Suite.MEMORY || this == STARTUP;
    }

    /** Returns how many times better {@code figure} is than {@code other}. */
    public double lead(double figure, double other) {
        return this == SPEEDUP ? figure / other : other / figure;
    }

    /** Returns what a JVM needs for this row beyond its defaults. */
    public List<String> jvmOptions() {
        return switch (this) {
            case PARKED_5M -> List.of("-Xmx8g");
            case BLOCKERS, BLOCKERS_ANNOUNCED, IDLE_CPU -> List.of("--enable-native-access=ALL-UNNAMED");
            default -> List.of();
        };
    }
}
