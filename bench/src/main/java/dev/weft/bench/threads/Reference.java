package dev.weft.bench.threads;

import static dev.weft.bench.Work.check;
import static dev.weft.bench.Work.triangle;

import dev.weft.bench.Size;
import dev.weft.bench.Work;
import dev.weft.sched.Task;

import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;

/** The workloads of {@code reference.go}. A timed one returns its count of operations. */
final class Reference {
    /** A queue cannot be closed, so this value marks the end. */
    private static final long END = -1;

    private Reference() {}

    private static void go(Task task) {
        Thread.startVirtualThread(() -> {
            try {
                task.run();
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        });
    }

    private static BlockingQueue<Long> queue(int capacity) {
        return capacity == 0 ? new SynchronousQueue<>() : new ArrayBlockingQueue<>(capacity);
    }

    static int spawn(Size size) throws InterruptedException {
        int n = size.of(1_000_000);
        byte[] done = new byte[n];
        var crew = new VirtualCrew();
        for (int i = 0; i < n; i++) {
            int slot = i;
            crew.go(() -> done[slot]++);
        }
        crew.await();
        Work.checkAllOnce(done);
        return n;
    }

    static int tree(Size size) throws InterruptedException {
        int n = size.of(1_000_000);
        var root = queue(1);
        go(() -> branch(root, 0, n));
        check(root.take(), triangle(n));
        return n;
    }

    private static void branch(BlockingQueue<Long> parent, int first, int size) throws InterruptedException {
        if (size == 1) {
            parent.put((long) first);
            return;
        }
        int parts = Math.min(10, size);
        var children = queue(parts);
        for (int i = 0; i < parts; i++) {
            int from = (int) ((long) size * i / parts);
            int to = (int) ((long) size * (i + 1) / parts);
            go(() -> branch(children, first + from, to - from));
        }
        long sum = 0;
        for (int i = 0; i < parts; i++) {
            sum += children.take();
        }
        parent.put(sum);
    }

    private static BlockingQueue<Long> relays(BlockingQueue<Long> first, int count, int capacity) {
        var last = first;
        for (int i = 0; i < count; i++) {
            var in = last;
            var out = queue(capacity);
            go(() -> {
                for (long value = in.take(); value != END; value = in.take()) {
                    out.put(value + 1);
                }
                out.put(END);
            });
            last = out;
        }
        return last;
    }

    static int circle(int relays, int laps) throws InterruptedException {
        var first = queue(0);
        var last = relays(first, relays, 0);
        long token = 0;
        for (int lap = 0; lap < laps; lap++) {
            first.put(token);
            token = last.take();
        }
        first.put(END);
        check(last.take(), END);
        check(token, (long) relays * laps);
        return (relays + 1) * laps;
    }

    private static void putNumbers(BlockingQueue<Long> out, int count) throws InterruptedException {
        for (long i = 0; i < count; i++) {
            out.put(i);
        }
    }

    private static long sum(BlockingQueue<Long> in) throws InterruptedException {
        long sum = 0;
        for (long value = in.take(); value != END; value = in.take()) {
            sum += value;
        }
        return sum;
    }

    static int pipeline(Size size) throws InterruptedException {
        int n = size.of(2_000_000);
        var first = queue(128);
        var last = relays(first, 4, 128);
        go(() -> {
            putNumbers(first, n);
            first.put(END);
        });
        check(sum(last), triangle(n) + 4L * n);
        return 5 * n;
    }

    static int fan(Size size) throws InterruptedException {
        int each = size.of(50_000);
        var jobs = queue(128);
        var producers = new VirtualCrew();
        var consumers = new VirtualCrew();
        var total = new AtomicLong();
        for (int i = 0; i < 100; i++) {
            producers.go(() -> putNumbers(jobs, each));
            consumers.go(() -> total.addAndGet(sum(jobs)));
        }
        producers.await();
        for (int i = 0; i < 100; i++) {
            jobs.put(END);
        }
        consumers.await();
        check(total.get(), 100 * triangle(each));
        return 100 * each;
    }

    static int mutex(Size size) throws InterruptedException {
        int each = size.of(10_000);
        var lock = new ReentrantLock();
        var crew = new VirtualCrew();
        long[] count = {0};
        for (int i = 0; i < 1000; i++) {
            crew.go(() -> {
                for (int k = 0; k < each; k++) {
                    lock.lock();
                    try {
                        count[0]++;
                    } finally {
                        lock.unlock();
                    }
                }
            });
        }
        crew.await();
        check(count[0], 1000L * each);
        return 1000 * each;
    }

    static int sleepers(Size size) throws InterruptedException {
        int n = size.of(200_000);
        var crew = new VirtualCrew();
        for (int i = 0; i < n; i++) {
            int millis = 1 + i % 10;
            crew.go(() -> {
                for (int k = 0; k < 5; k++) {
                    Thread.sleep(millis);
                }
            });
        }
        crew.await();
        return 5 * n;
    }

    static double parked(int n) throws InterruptedException {
        double before = Work.heapInUse();
        var gate = new CountDownLatch(1);
        var started = new CountDownLatch(n);
        var crew = new VirtualCrew();
        for (int i = 0; i < n; i++) {
            crew.go(() -> {
                started.countDown();
                gate.await();
            });
        }
        started.await();
        double bytes = (Work.heapInUse() - before) / n;
        gate.countDown();
        crew.await();
        return bytes;
    }
}
