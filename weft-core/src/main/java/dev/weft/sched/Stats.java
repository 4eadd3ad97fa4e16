package dev.weft.sched;

import dev.weft.internal.sched.Census;
import dev.weft.internal.sched.Counters;
import dev.weft.internal.sched.Engine;
import dev.weft.internal.sched.P;
import dev.weft.internal.sched.Strand;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A scheduler's counts at about one moment. They are read without stopping anything, at a cost that does not depend on
 * the number of goroutines. The four counts by state add up to {@code goroutines}; they are estimates while goroutines
 * change state.
 *
 * @param procs how many goroutines may run at once
 * @param idleProcs how many processors have nothing to run
 * @param threads how many OS threads carry goroutines
 * @param goroutines how many have started and not ended
 * @param running how many of them are on an OS thread, outside {@code Weft.blocking}
 * @param inSyscall how many are on an OS thread, inside {@code Weft.blocking}
 * @param runnable how many wait for a processor
 * @param waiting how many are parked
 * @param globalQueue the length of the queues that all processors share
 * @param localQueues the length of each processor's own queues
 * @param timers how many timers are pending
 * @param started how many goroutines have ever started
 * @param steals how often a processor took work from another
 * @param handoffs how often a processor was taken from a thread that was blocked or would not give way
 * @param preemptions how often a goroutine gave way because it was asked to
 * @param latency the waits from runnable to running
 */
public record Stats(
        int procs,
        int idleProcs,
        int threads,
        long goroutines,
        long running,
        long inSyscall,
        long runnable,
        long waiting,
        int globalQueue,
        List<Integer> localQueues,
        int timers,
        long started,
        long steals,
        long handoffs,
        long preemptions,
        Latency latency) {

    /** Keeps an unmodifiable copy of the list. */
    public Stats {
        localQueues = List.copyOf(localQueues);
    }

    static Stats of(Engine engine) {
        int procs = engine.procs();
        int idle = 0;
        int global = engine.globalQueued();
        long queued = global;
        var local = new ArrayList<Integer>();
        for (P p : Arrays.copyOf(engine.processors(), procs)) {
            idle += p.state(engine) == P.State.IDLE ? 1 : 0;
            local.add(p.queued());
            queued += local.getLast();
        }
        Counters totals = engine.threads.totals();
        long goroutines = Math.max(0, totals.started - totals.ended) + Leaks.discardedCount(engine);
        List<Strand> mounted = Census.mounted(engine);
        long onThreads = Math.min(goroutines, mounted.size());
        long inSyscall = Math.min(onThreads, mounted.stream().filter(Strand::isInSyscall).count());
        long runnable = Math.min(goroutines - onThreads, queued);
        return new Stats(
                procs,
                idle,
                engine.threads.count(),
                goroutines,
                onThreads - inSyscall,
                inSyscall,
                runnable,
                goroutines - onThreads - runnable,
                global,
                local,
                engine.timers.size(),
                totals.started,
                totals.steals,
                totals.handoffs,
                totals.preemptions,
                new Latency(Arrays.stream(totals.waits).boxed().toList()));
    }

    /** The counts on one line, as {@code -Dweft.schedtrace} prints them. */
    @Override
    public String toString() {
        return ("procs=%s idleprocs=%s threads=%s goroutines=%s running=%s syscall=%s runnable=%s waiting=%s"
                        + " runqueue=%s %s timers=%s started=%s steals=%s handoffs=%s preemptions=%s %s")
                .formatted(
                        procs,
                        idleProcs,
                        threads,
                        goroutines,
                        running,
                        inSyscall,
                        runnable,
                        waiting,
                        globalQueue,
                        localQueues,
                        timers,
                        started,
                        steals,
                        handoffs,
                        preemptions,
                        latency);
    }
}
