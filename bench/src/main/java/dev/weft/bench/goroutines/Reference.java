package dev.weft.bench.goroutines;

import static dev.weft.Weft.chan;
import static dev.weft.Weft.go;
import static dev.weft.Weft.select;
import static dev.weft.Weft.sleep;
import static dev.weft.bench.Work.check;
import static dev.weft.bench.Work.triangle;

import static java.util.Objects.requireNonNull;

import dev.weft.bench.Portable;
import dev.weft.bench.Size;
import dev.weft.bench.Work;
import dev.weft.chan.Chan;
import dev.weft.chan.RecvChan;
import dev.weft.chan.Selected.First;
import dev.weft.chan.Selected.Fourth;
import dev.weft.chan.Selected.Second;
import dev.weft.chan.Selected.Third;
import dev.weft.chan.SendChan;
import dev.weft.net.Conn;
import dev.weft.net.Listener;
import dev.weft.sync.Mutex;
import dev.weft.sync.WaitGroup;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** The workloads of {@code reference.go}. A timed one returns its count of operations. */
final class Reference {
    private Reference() {}

    static int spawn(Size size) {
        int n = size.of(1_000_000);
        byte[] done = new byte[n];
        var group = new WaitGroup();
        for (int i = 0; i < n; i++) {
            int slot = i;
            group.go(() -> done[slot]++);
        }
        group.await();
        Work.checkAllOnce(done);
        return n;
    }

    static int tree(Size size) {
        int n = size.of(1_000_000);
        Chan<Long> root = chan(1);
        go(() -> branch(root, 0, n));
        check(requireNonNull(root.recv()), triangle(n));
        return n;
    }

    private static void branch(SendChan<Long> parent, int first, int size) {
        if (size == 1) {
            parent.send((long) first);
            return;
        }
        int parts = Math.min(10, size);
        Chan<Long> children = chan(parts);
        for (int i = 0; i < parts; i++) {
            int from = (int) ((long) size * i / parts);
            int to = (int) ((long) size * (i + 1) / parts);
            go(() -> branch(children, first + from, to - from));
        }
        long sum = 0;
        for (int i = 0; i < parts; i++) {
            sum += requireNonNull(children.recv());
        }
        parent.send(sum);
    }

    /** Starts a chain of goroutines that each add one, and returns its far end. */
    private static RecvChan<Long> relays(RecvChan<Long> first, int count, int capacity) {
        RecvChan<Long> last = first;
        for (int i = 0; i < count; i++) {
            RecvChan<Long> in = last;
            Chan<Long> out = chan(capacity);
            go(() -> {
                for (long value : in) {
                    out.send(value + 1);
                }
                out.close();
            });
            last = out;
        }
        return last;
    }

    static int circle(int relays, int laps) {
        Chan<Long> first = chan();
        RecvChan<Long> last = relays(first, relays, 0);
        long token = 0;
        for (int lap = 0; lap < laps; lap++) {
            first.send(token);
            token = requireNonNull(last.recv());
        }
        first.close();
        check(sum(last), 0);
        check(token, (long) relays * laps);
        return (relays + 1) * laps;
    }

    static void sendNumbers(SendChan<Long> out, int count) {
        for (long i = 0; i < count; i++) {
            out.send(i);
        }
    }

    static long sum(RecvChan<Long> in) {
        long sum = 0;
        for (long value : in) {
            sum += value;
        }
        return sum;
    }

    static int pipeline(Size size) {
        int n = size.of(2_000_000);
        Chan<Long> first = chan(128);
        RecvChan<Long> last = relays(first, 4, 128);
        go(() -> {
            sendNumbers(first, n);
            first.close();
        });
        check(sum(last), triangle(n) + 4L * n);
        return 5 * n;
    }

    static int fan(Size size) {
        int each = size.of(50_000);
        Chan<Long> jobs = chan(128);
        var producers = new WaitGroup();
        var consumers = new WaitGroup();
        var total = new AtomicLong();
        for (int i = 0; i < 100; i++) {
            producers.go(() -> sendNumbers(jobs, each));
            consumers.go(() -> total.addAndGet(sum(jobs)));
        }
        producers.await();
        jobs.close();
        consumers.await();
        check(total.get(), 100 * triangle(each));
        return 100 * each;
    }

    static int choose(Size size) {
        int each = size.of(500_000);
        RecvChan<Long> a = source(each);
        RecvChan<Long> b = source(each);
        RecvChan<Long> c = source(each);
        RecvChan<Long> d = source(each);
        long sum = 0;
        for (int i = 0; i < 4 * each; i++) {
            sum +=
                    switch (select(a, b, c, d)) {
                        case First(var value) -> requireNonNull(value);
                        case Second(var value) -> requireNonNull(value);
                        case Third(var value) -> requireNonNull(value);
                        case Fourth(var value) -> requireNonNull(value);
                    };
        }
        check(sum, 4 * triangle(each));
        return 4 * each;
    }

    private static RecvChan<Long> source(int count) {
        Chan<Long> out = chan(16);
        go(() -> sendNumbers(out, count));
        return out;
    }

    static int mutex(Size size) {
        int each = size.of(10_000);
        var mutex = new Mutex();
        var group = new WaitGroup();
        long[] count = {0};
        for (int i = 0; i < 1000; i++) {
            group.go(() -> {
                for (int k = 0; k < each; k++) {
                    mutex.lock();
                    try {
                        count[0]++;
                    } finally {
                        mutex.unlock();
                    }
                }
            });
        }
        group.await();
        check(count[0], 1000L * each);
        return 1000 * each;
    }

    static int sleepers(Size size) {
        int n = size.of(200_000);
        var group = new WaitGroup();
        for (int i = 0; i < n; i++) {
            int millis = 1 + i % 10;
            group.go(() -> {
                for (int k = 0; k < 5; k++) {
                    sleep(Duration.ofMillis(millis));
                }
            });
        }
        group.await();
        return 5 * n;
    }

    static int echo(Size size) throws IOException {
        int each = size.of(500);
        try (var listener = Listener.listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))) {
            go(() -> acceptEchoes(listener));
            var clients = new WaitGroup();
            for (int i = 0; i < 200; i++) {
                clients.go(() -> {
                    try (var conn = Conn.dial(listener.address())) {
                        Portable.askEchoes(conn.in(), conn.out(), each);
                    }
                });
            }
            clients.await();
        }
        return 200 * each;
    }

    private static void acceptEchoes(Listener listener) throws IOException {
        for (Conn next = listener.accept(); next != null; next = listener.accept()) {
            Conn conn = next;
            go(() -> {
                try (conn) {
                    Portable.answerEchoes(conn.in(), conn.out());
                }
            });
        }
    }

    static double parked(int n) {
        double before = Work.heapInUse();
        Chan<Boolean> gate = chan();
        var started = new WaitGroup();
        var ended = new WaitGroup();
        started.add(n);
        for (int i = 0; i < n; i++) {
            ended.go(() -> {
                started.done();
                gate.recv();
            });
        }
        started.await();
        double bytes = (Work.heapInUse() - before) / n;
        gate.close();
        ended.await();
        return bytes;
    }
}
