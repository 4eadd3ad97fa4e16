package dev.weft.internal.sched;

import java.util.concurrent.ThreadLocalRandom;

/**
 * What one M has done. Only that M writes, without atomics, and readers sum over all Ms; so the totals may lag, but are
 * exact for whatever happened before the reading.
 */
public final class Counters {
    /** Buckets of the wait from runnable to running: bucket {@code i} counts waits under {@code 256 << i} ns. */
    public static final int BUCKETS = 32;

    /** One wait in this many is timed, since reading the clock costs as much as starting a goroutine. */
    public static final int SAMPLE_PERIOD = 127;

    private static final int STAMP_SHIFT = 8;

    public long started;
    public long ended;
    public long steals;
    public long handoffs;
    public long preemptions;
    public final long[] waits = new long[BUCKETS];

    private int untilSample = 1;

    Counters() {}

    void stamp(Work work) {
        if (--untilSample <= 0) {
            untilSample = SAMPLE_PERIOD;
            work.readyStamp = stampNow() | 1;
        }
    }

    /** For a thread that has no counters to count with. */
    static void stampShared(Work work) {
        if (ThreadLocalRandom.current().nextInt(SAMPLE_PERIOD) == 0) {
            work.readyStamp = stampNow() | 1;
        }
    }

    void sample(Work work) {
        if (work.readyStamp != 0) {
            waits[Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(0, stampNow() - work.readyStamp))]++;
            work.readyStamp = 0;
        }
    }

    /** Adds all but {@code started}, which a reader must take after every {@code ended}. */
    void addEnds(Counters other) {
        ended += other.ended;
        steals += other.steals;
        handoffs += other.handoffs;
        preemptions += other.preemptions;
        for (int i = 0; i < BUCKETS; i++) {
            waits[i] += other.waits[i];
        }
    }

    private static int stampNow() {
        return (int) (Clock.nanoTime() >> STAMP_SHIFT);
    }
}
