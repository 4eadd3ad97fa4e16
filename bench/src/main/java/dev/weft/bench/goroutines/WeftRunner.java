package dev.weft.bench.goroutines;

import static dev.weft.bench.Workload.timed;

import dev.weft.Weft;
import dev.weft.bench.Libc;
import dev.weft.bench.Portable;
import dev.weft.bench.Programs;
import dev.weft.bench.Row;
import dev.weft.bench.Runner;
import dev.weft.bench.Size;
import dev.weft.bench.Work;
import dev.weft.bench.Workload;
import dev.weft.sched.Task;
import dev.weft.sync.WaitGroup;

import java.time.Duration;

/** Weft as a contestant, on the default scheduler. It has every row. */
public final class WeftRunner extends Portable implements Runner {
    @Override
    public Workload find(Row row) {
        return switch (row) {
            case SPAWN -> timed(Reference::spawn);
            case TREE -> timed(Reference::tree);
            case PINGPONG -> timed(size -> Reference.circle(1, size.of(1_000_000)));
            case RING -> timed(size -> Reference.circle(10_000, size.of(200)));
            case PIPELINE -> timed(Reference::pipeline);
            case FAN -> timed(Reference::fan);
            case SELECT -> timed(Reference::choose);
            case MUTEX -> timed(Reference::mutex);
            case SLEEPERS -> timed(Reference::sleepers);
            case ECHO -> timed(Reference::echo);
            case POOL -> timed(Streams::pool);
            case PUBSUB -> timed(Streams::pubsub);
            case BATCH -> timed(Streams::batch);
            case LOGGER -> timed(Streams::logger);
            case SIEVE -> timed(Streams::sieve);
            case FILES -> timed(Streams::files);
            case CRAWL -> timed(Requests::crawl);
            case SCATTER -> timed(Requests::scatter);
            case ACTOR -> timed(Requests::actor);
            case HEDGE -> timed(Requests::hedge);
            case SESSIONS -> timed(Requests::sessions);
            case CACHE -> timed(Locks::cache);
            case COND -> timed(Locks::cond);
            case FUTURES -> timed(Tasks::futures);
            case FEED -> timed(Tasks::feed);
            case EXECUTOR -> timed(Tasks::executor);
            case COMMIT -> timed(Services::commit);
            case SHED -> timed(Services::shed);
            case RACE -> timed(Services::race);
            case BRIDGE -> timed(Services::bridge);
            case RPC -> timed(Services::rpc);
            case IDLE -> this::idle;
            case HOGS, HOGS_WOVEN -> size -> lateness(size, Work::compute);
            case BLOCKERS -> size -> lateness(size, Libc::blockThread);
            case BLOCKERS_ANNOUNCED -> size -> lateness(size, WeftRunner::blockAnnounced);
            case PARKED -> size -> Reference.parked(size.of(1_000_000));
            case PARKED_5M -> size -> Reference.parked(size.of(5_000_000));
            case RECURSION -> timed(Programs::recursion);
            case ARRAYS -> timed(Programs::arrays);
            case STRINGS -> timed(Programs::strings);
            case H2 -> timed(Programs::h2);
            case ECHO_JDK -> timed(this::echoJdk);
            case IDLE_CPU -> this::idleCpu;
            case SPEEDUP -> size -> Tasks.crunch(size, 1) / Tasks.crunch(size, 2);
            case STARTUP -> _ -> Work.sinceLaunch();
        };
    }

    private static void blockAnnounced() {
        Weft.blocking(() -> {
            Libc.blockThread();
        });
    }

    @Override
    public double run(Workload workload, Size size) {
        return Weft.call(() -> workload.run(size));
    }

    @Override
    protected Crew crew() {
        var group = new WaitGroup();
        return new Crew() {
            @Override
            public void go(Task task) {
                group.go(task);
            }

            @Override
            public void await() {
                group.await();
            }
        };
    }

    @Override
    protected void sleep(Duration duration) {
        Weft.sleep(duration);
    }

    @Override
    protected int procs() {
        return Weft.scheduler().procs();
    }
}
