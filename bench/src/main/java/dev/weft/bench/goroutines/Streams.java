package dev.weft.bench.goroutines;

import static dev.weft.Weft.after;
import static dev.weft.Weft.blocking;
import static dev.weft.Weft.chan;
import static dev.weft.Weft.go;
import static dev.weft.Weft.otherwise;
import static dev.weft.Weft.produce;
import static dev.weft.Weft.scheduler;
import static dev.weft.Weft.select;
import static dev.weft.Weft.ticker;
import static dev.weft.bench.Work.check;
import static dev.weft.bench.Work.mix;
import static dev.weft.bench.Work.triangle;

import dev.weft.bench.Size;
import dev.weft.chan.Chan;
import dev.weft.chan.RecvChan;
import dev.weft.chan.Selected.First;
import dev.weft.chan.Selected.Second;
import dev.weft.chan.Selected.Third;
import dev.weft.chan.SendChan;
import dev.weft.sync.WaitGroup;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** The workloads of {@code extra.go} that are built from channels. */
final class Streams {
    /** A time-out that is armed but never meant to pass. */
    static final Duration PATIENCE = Duration.ofMinutes(1);

    private record Result(long job, long hash) {}

    private Streams() {}

    static RecvChan<Long> numbers(int capacity, int from, int to) {
        return produce(
                capacity,
                out -> {
                    for (long i = from; i < to; i++) {
                        out.send(i);
                    }
                });
    }

    /** Sixteen workers turn jobs into results. */
    static int pool(Size size) {
        int n = size.of(1_000_000);
        RecvChan<Long> jobs = numbers(64, 0, n);
        Chan<Result> results = chan(64);
        var workers = new WaitGroup();
        for (int i = 0; i < 16; i++) {
            workers.go(() -> {
                for (long job : jobs) {
                    results.send(new Result(job, mix(job, 20)));
                }
            });
        }
        go(
                "closer",
                () -> {
                    try (results) {
                        workers.await();
                    }
                });
        check(results.stream().filter(r -> r.hash() != 0).mapToLong(Result::job).sum(), triangle(n));
        return n;
    }

    /** A broadcast that waits, with a time-out, only for a subscriber whose inbox is full. */
    static int pubsub(Size size) {
        int n = size.of(100_000);
        var inboxes = new ArrayList<Chan<Long>>();
        var subscribers = new WaitGroup();
        for (int i = 0; i < 32; i++) {
            Chan<Long> inbox = chan(64);
            inboxes.add(inbox);
            subscribers.go(() -> check(Reference.sum(inbox), triangle(n)));
        }
        for (long event = 0; event < n; event++) {
            publish(event, inboxes);
        }
        inboxes.forEach(Chan::close);
        subscribers.await();
        return 32 * n;
    }

    private static void publish(Long event, List<Chan<Long>> inboxes) {
        for (var inbox : inboxes) {
            if (select(inbox.sending(event), otherwise()) instanceof Second(_)
                    && select(inbox.sending(event), after(PATIENCE)) instanceof Second(_)) {
                throw new IllegalStateException("a subscriber is stuck");
            }
        }
    }

    /** Events leave in batches of 100, or sooner on a tick. */
    static int batch(Size size) {
        int n = size.of(1_500_000);
        RecvChan<Long> events = numbers(256, 0, n);
        RecvChan<List<Long>> batches = produce(0, out -> gather(events, out));
        long sum = 0;
        for (var batch : batches) {
            for (long event : batch) {
                sum += event;
            }
        }
        check(sum, triangle(n));
        return n;
    }

    private static void gather(RecvChan<Long> events, SendChan<List<Long>> out) {
        try (var ticker = ticker(Duration.ofMillis(1))) {
            List<Long> pending = new ArrayList<>();
            boolean open = true;
            boolean due = false;
            while (open || !pending.isEmpty()) {
                boolean taking = open && pending.size() < 100;
                boolean giving = !pending.isEmpty() && (due || !taking);
                switch (select(events.when(taking), out.sending(pending).when(giving), ticker)) {
                    case First(var event) when event == null -> open = false;
                    case First(var event) -> pending.add(event);
                    case Second(_) -> {
                        pending = new ArrayList<>(100);
                        due = false;
                    }
                    case Third(_) -> due = true;
                }
            }
        }
    }

    /** Handlers log to a writer, made by a thread factory, that flushes whenever it has caught up. */
    static int logger(Size size) throws InterruptedException {
        int each = size.of(40_000);
        Chan<Long> lines = chan(1024);
        long[] total = {0};
        Runnable write =
                () -> {
                    for (long sum : lines) {
                        for (Long line = lines.tryRecv(); line != null; line = lines.tryRecv()) {
                            sum += line;
                        }
                        total[0] += sum; // the flush
                    }
                };
        Thread writer = scheduler().threadFactory().newThread(write);
        writer.start();
        var handlers = new WaitGroup();
        for (int handler = 0; handler < 64; handler++) {
            handlers.go(() -> {
                for (long i = 0; i < each; i++) {
                    if (!lines.trySend(i)) {
                        lines.send(i);
                    }
                }
            });
        }
        handlers.await();
        lines.close();
        writer.join();
        check(total[0], 64 * triangle(each));
        return 64 * each;
    }

    /** The primes below 1,000, with a goroutine to strike out the multiples of each. */
    static int sieve(Size size) {
        int repeats = size.of(80);
        for (int i = 0; i < repeats; i++) {
            long sum = 0;
            RecvChan<Long> candidates = numbers(0, 2, 1000);
            for (Long prime = candidates.recv(); prime != null; prime = candidates.recv()) {
                sum += prime;
                candidates = withoutMultiples(candidates, prime);
            }
            check(sum, 76_127);
        }
        return repeats * 998;
    }

    private static RecvChan<Long> withoutMultiples(RecvChan<Long> in, long prime) {
        return produce(
                0,
                out -> {
                    for (Long value : in) {
                        if (value % prime != 0) {
                            out.send(value);
                        }
                    }
                });
    }

    /** A goroutine for each read of a file, with a channel as the semaphore that limits them. */
    static int files(Size size) throws IOException {
        int n = size.of(200_000);
        Path path = Files.write(Files.createTempFile("weft-bench", ""), new byte[64 * 256]);
        try (var file = FileChannel.open(path)) {
            Chan<Boolean> slots = chan(8);
            var total = new AtomicLong();
            var readers = new WaitGroup();
            for (int i = 0; i < n; i++) {
                long position = i % 64 * 256L;
                slots.send(true);
                readers.go(() -> {
                    try {
                        int read = blocking(() -> file.read(ByteBuffer.allocate(256), position));
                        total.addAndGet(read);
                    } finally {
                        slots.recv();
                    }
                });
            }
            readers.await();
            check(total.get(), 256L * n);
        } finally {
            Files.delete(path);
        }
        return n;
    }
}
