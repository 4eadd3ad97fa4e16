package dev.weft.bench.goroutines;

import static dev.weft.Weft.async;
import static dev.weft.Weft.chan;
import static dev.weft.Weft.scheduler;
import static dev.weft.bench.Work.check;
import static dev.weft.bench.Work.triangle;

import dev.weft.bench.Size;
import dev.weft.bench.Work;
import dev.weft.bench.Workload;
import dev.weft.chan.Chan;
import dev.weft.sched.Scheduler;
import dev.weft.sync.Promise;
import dev.weft.sync.WaitGroup;

import java.util.ArrayList;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;

/** The workloads that come in by other ways: promises, platform threads, executors, schedulers. */
final class Tasks {
    private Tasks() {}

    /** Divide and conquer, with a promise for one half of each split. */
    static int futures(Size size) {
        int n = size.of(400_000);
        check(sumRange(0, n), triangle(n));
        return n;
    }

    private static long sumRange(int from, int to) {
        if (to - from == 1) {
            return from;
        }
        int middle = (from + to) / 2;
        Promise<Long> left = async(() -> sumRange(from, middle));
        return sumRange(middle, to) + left.await();
    }

    /** Two platform threads feed eight goroutines. */
    static int feed(Size size) {
        int each = size.of(1_000_000);
        Chan<Long> events = chan(256);
        var total = new AtomicLong();
        var handlers = new WaitGroup();
        for (int i = 0; i < 8; i++) {
            handlers.go(() -> total.addAndGet(Reference.sum(events)));
        }
        Runnable feeder = () -> Reference.sendNumbers(events, each);
        var first = onPlatformThread(feeder);
        var second = onPlatformThread(feeder);
        first.join();
        second.join();
        events.close();
        handlers.await();
        check(total.get(), 2 * triangle(each));
        return 2 * each;
    }

    /** A platform thread submits waves of tasks to the scheduler's executor and joins them. */
    static int executor(Size size) {
        int waves = size.of(500);
        Executor executor = scheduler().executor();
        onPlatformThread(
                        () -> {
                            for (int i = 0; i < waves; i++) {
                                check(wave(executor), triangle(1000));
                            }
                        })
                .join();
        return 1000 * waves;
    }

    private static long wave(Executor executor) {
        var results = new ArrayList<CompletableFuture<Long>>();
        for (long i = 0; i < 1000; i++) {
            long value = i;
            results.add(CompletableFuture.supplyAsync(() -> value, executor));
        }
        long sum = 0;
        for (var result : results) {
            sum += result.join();
        }
        return sum;
    }

    private static CompletableFuture<Void> onPlatformThread(Runnable task) {
        return CompletableFuture.runAsync(task, Thread.ofPlatform().daemon()::start);
    }

    /**
     * Nanoseconds a computing goroutine, on this many Ps. Each is far shorter than a slice, so the monitor has no cause
     * to lend a second thread to a single P.
     */
    static double crunch(Size size, int procs) {
        try (var scheduler = Scheduler.builder().procs(procs).build()) {
            return scheduler.call(() -> Workload.timed(Tasks::computeAll).run(size));
        }
    }

    private static int computeAll(Size size) {
        int n = size.of(1000);
        var group = new WaitGroup();
        for (int i = 0; i < n; i++) {
            int seed = i;
            group.go(() -> Work.consume(Work.mix(seed, 200_000)));
        }
        group.await();
        return n;
    }
}
