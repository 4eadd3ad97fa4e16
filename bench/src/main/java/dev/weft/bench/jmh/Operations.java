package dev.weft.bench.jmh;

import static dev.weft.Weft.blocking;
import static dev.weft.Weft.chan;
import static dev.weft.Weft.go;
import static dev.weft.Weft.otherwise;
import static dev.weft.Weft.select;

import dev.weft.Weft;
import dev.weft.chan.Chan;
import dev.weft.sched.Task;
import dev.weft.sync.Mutex;
import dev.weft.sync.WaitGroup;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

import java.util.concurrent.TimeUnit;

/**
 * Weft's single operations. JMH calls from a platform thread, so each invocation is a batch that is long enough to hide
 * the cost of entering a goroutine.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(Operations.BATCH)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(value = 1, jvmArgsPrepend = "--add-opens=java.base/java.lang=ALL-UNNAMED")
public class Operations {
    static final int BATCH = 100_000;

    /** What kind of thread makes the calls. */
    public enum Caller {
        GOROUTINE,
        PLATFORM
    }

    @Param public Caller caller = Caller.GOROUTINE;

    private final Chan<String> buffered = chan(1);
    private final Chan<String> silent = chan();
    private final Mutex mutex = new Mutex();
    private long count;

    /** Each benchmark has a JVM to itself, so the call of the operation is inlined. */
    private void repeat(Task operation) throws Exception {
        Task batch =
                () -> {
                    for (int i = 0; i < BATCH; i++) {
                        operation.run();
                    }
                };
        if (caller == Caller.GOROUTINE) {
            Weft.run(batch);
        } else {
            batch.run();
        }
    }

    /** A send and a receive that do not wait. */
    @Benchmark
    public void sendRecv(Blackhole sink) throws Exception {
        repeat(() -> {
            buffered.send("value");
            sink.consume(buffered.recv());
        });
    }

    /** Two hand-offs: to a goroutine and back. */
    @Benchmark
    public void roundTrip(Blackhole sink) throws Exception {
        try (Chan<String> there = chan()) {
            Chan<String> back = chan();
            go(() -> there.forEach(back::send));
            repeat(() -> {
                there.send("value");
                sink.consume(back.recv());
            });
        }
    }

    /** A send, and a select of two cases that takes it. */
    @Benchmark
    public void sendSelect(Blackhole sink) throws Exception {
        repeat(() -> {
            buffered.send("value");
            sink.consume(select(silent, buffered));
        });
    }

    @Benchmark
    public void selectOtherwise(Blackhole sink) throws Exception {
        repeat(() -> sink.consume(select(silent, otherwise())));
    }

    @Benchmark
    public long lockUnlock() throws Exception {
        repeat(() -> {
            mutex.lock();
            try {
                count++;
            } finally {
                mutex.unlock();
            }
        });
        return count;
    }

    /** Starting a goroutine, and its share of the wait for all of them. */
    @Benchmark
    public void start() throws Exception {
        var group = new WaitGroup();
        repeat(() -> group.go(() -> {}));
        group.await();
    }

    @Benchmark
    public void emptyBlocking() throws Exception {
        repeat(() -> blocking(() -> {}));
    }
}
