package dev.weft.bench.threads;

import static dev.weft.bench.Workload.timed;

import dev.weft.bench.Libc;
import dev.weft.bench.Portable;
import dev.weft.bench.Row;
import dev.weft.bench.Runner;
import dev.weft.bench.Size;
import dev.weft.bench.Work;
import dev.weft.bench.Workload;

import org.jspecify.annotations.Nullable;

import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** Stock virtual threads as a contestant, on the JDK's default scheduler. */
public final class ThreadsRunner extends Portable implements Runner {
    @Override
    public @Nullable Workload find(Row row) {
        return switch (row) {
            case SPAWN -> timed(Reference::spawn);
            case TREE -> timed(Reference::tree);
            case PINGPONG -> timed(size -> Reference.circle(1, size.of(1_000_000)));
            case RING -> timed(size -> Reference.circle(10_000, size.of(200)));
            case PIPELINE -> timed(Reference::pipeline);
            case FAN -> timed(Reference::fan);
            case MUTEX -> timed(Reference::mutex);
            case SLEEPERS -> timed(Reference::sleepers);
            case ECHO, ECHO_JDK -> timed(this::echoJdk);
            case IDLE -> this::idle;
            case HOGS -> size -> lateness(size, Work::compute);
            case BLOCKERS -> size -> lateness(size, Libc::blockThread);
            case PARKED -> size -> Reference.parked(size.of(1_000_000));
            case IDLE_CPU -> this::idleCpu;
            case STARTUP -> _ -> Work.sinceLaunch();
            default -> null;
        };
    }

    @Override
    public double run(Workload workload, Size size) throws ExecutionException, InterruptedException {
        var result = new FutureTask<>(() -> workload.run(size));
        Thread.startVirtualThread(result);
        return result.get();
    }

    @Override
    protected Crew crew() {
        return new VirtualCrew();
    }

    @Override
    protected void sleep(Duration duration) throws InterruptedException {
        Thread.sleep(duration);
    }

    @Override
    protected int procs() {
        return Integer.getInteger("jdk.virtualThreadScheduler.parallelism", Runtime.getRuntime().availableProcessors());
    }
}
