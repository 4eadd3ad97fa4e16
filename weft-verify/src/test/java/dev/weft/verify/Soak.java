package dev.weft.verify;

import java.lang.management.ManagementFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Runs random programs, one after another, and fails on a wrong result, a hang, an uncaught exception, or a heap or a
 * thread count that grows. Arguments: seconds, and the first seed.
 */
public final class Soak {
    private static final int SAMPLES = 10;
    private static final int SCALE = 20;
    private static final long HEAP_SLACK = 16 << 20;

    /** Room for the JDK's own pools, and for the default scheduler's spare threads, which retire after ten seconds. */
    private static final int THREAD_SLACK = 16 + 2 * Runtime.getRuntime().availableProcessors();

    private Soak() {}

    public static void main(String[] args) throws InterruptedException {
        long period = TimeUnit.SECONDS.toNanos(Long.parseLong(args[0])) / SAMPLES;
        long firstSeed = Long.parseLong(args[1]);
        var uncaught = new AtomicReference<Throwable>();
        Thread.setDefaultUncaughtExceptionHandler((_, thrown) -> {
            uncaught.set(thrown);
            thrown.printStackTrace();
        });
        long start = System.nanoTime();
        long seed = firstSeed;
        long operations = 0;
        long firstHeap = 0;
        int firstThreads = 0;
        for (int sample = 1; sample <= SAMPLES; sample++) {
            while (System.nanoTime() - start < sample * period) {
                operations += new RandomProgram(seed++, SCALE).run();
                if (uncaught.get() != null) {
                    throw new AssertionError("Uncaught in random program " + (seed - 1), uncaught.get());
                }
            }
            System.gc();
            long heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
            int threads = ManagementFactory.getThreadMXBean().getThreadCount();
            System.out.printf(
                    "seconds=%d programs=%d operations=%d heapKiB=%d threads=%d%n",
                    TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start),
                    seed - firstSeed,
                    operations,
                    heap >> 10,
                    threads);
            if (sample == 1) {
                firstHeap = heap;
                firstThreads = threads;
            } else if (heap > firstHeap + HEAP_SLACK || threads > firstThreads + THREAD_SLACK) {
                throw new AssertionError("The heap or the thread count has grown");
            }
        }
    }
}
