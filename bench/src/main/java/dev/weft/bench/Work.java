package dev.weft.bench;

import java.lang.management.ManagementFactory;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.atomic.AtomicLong;

/** The checks, computations and gauges that every Java contestant uses. */
public final class Work {
    /** The environment variable that says when this process was launched, since the epoch. */
    public static final String LAUNCHED = "BENCH_LAUNCHED_MICROS";

    private static final AtomicLong SINK = new AtomicLong();

    private Work() {}

    public static void check(long got, long want) {
        if (got != want) {
            throw new IllegalStateException("wrong result: " + got + ", want " + want);
        }
    }

    /** Checks that each task marked its own slot exactly once. */
    public static void checkAllOnce(byte[] marks) {
        for (byte mark : marks) {
            check(mark, 1);
        }
    }

    /** Returns the sum of the numbers below {@code n}. */
    public static long triangle(int n) {
        return (long) n * (n - 1) / 2;
    }

    /** Keeps the compiler from dropping the work that made the value. */
    public static void consume(long value) {
        SINK.set(value);
    }

    /** What a hog repeats. */
    public static void compute() {
        long x = 1;
        for (int i = 0; i < 1_000_000; i++) {
            x = x * 6364136223846793005L + 1442695040888963407L;
        }
        consume(x);
    }

    /** Stands for a little real work: rounds of xorshift, which no compiler folds. Never zero. */
    public static long mix(long seed, int rounds) {
        long x = seed + 1;
        for (int i = 0; i < rounds; i++) {
            x ^= x << 13;
            x ^= x >>> 7;
            x ^= x << 17;
        }
        return x;
    }

    /** Returns the bytes of live heap, which holds the stacks of parked virtual threads too. */
    public static double heapInUse() {
        var memory = ManagementFactory.getMemoryMXBean();
        memory.gc();
        return (double) memory.getHeapMemoryUsage().getUsed();
    }

    public static long epochMicros() {
        return ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
    }

    /** Returns the milliseconds since the harness launched this JVM, or else since the JVM began. */
    public static double sinceLaunch() {
        String launched = System.getenv(LAUNCHED);
        return launched == null
                ? (double) ManagementFactory.getRuntimeMXBean().getUptime()
                : (epochMicros() - Long.parseLong(launched)) / 1000.0;
    }
}
