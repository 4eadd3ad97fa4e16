package dev.weft.sched;

import dev.weft.internal.sched.Census;
import dev.weft.internal.sched.Clock;
import dev.weft.internal.sched.Engine;
import dev.weft.internal.sched.Settings;
import dev.weft.sched.impl.TaskGoroutine;

import org.jspecify.annotations.Nullable;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;

/**
 * A set of processors and the goroutines that run on them. Schedulers in one JVM are isolated from each other, though
 * their goroutines may share channels and locks. Most programs need only the default one.
 *
 * <p>After {@link #close}, a call from outside that would start a goroutine throws {@link RejectedExecutionException}.
 */
public final class Scheduler implements AutoCloseable {
    private final Engine engine;
    private final OpenExecutors executors = new OpenExecutors();

    private Scheduler(Engine engine) {
        this.engine = engine;
    }

    /** A builder with the default settings. */
    public static Builder builder() {
        return new Builder();
    }

    /** The calling goroutine's scheduler, and elsewhere the default one, which starts on first use. */
    public static Scheduler current() {
        return of(Engine.current());
    }

    static Scheduler of(Engine engine) {
        Object facade = engine.facade.get();
        if (facade == null) {
            facade = engine.facade.updateAndGet(known -> known != null ? known : new Scheduler(engine));
        }
        return (Scheduler) Objects.requireNonNull(facade);
    }

    /** Starts a goroutine. If it fails, the uncaught-exception handler hears of it. */
    public void go(Task task) {
        engine.spawn(new TaskGoroutine(null, task));
    }

    /** Starts a goroutine with a name, which its thread bears and dumps show. */
    public void go(String name, Task task) {
        engine.spawn(new TaskGoroutine(Objects.requireNonNull(name, "name"), task));
    }

    /** Runs the task as a goroutine and waits for it; see {@link #call}. */
    public void run(Task task) {
        Objects.requireNonNull(task, "task");
        Run.call(
                engine,
                () -> {
                    task.run();
                    return true;
                });
    }

    /**
     * Runs the task as a goroutine, waits for it, and returns its result or throws its failure, a checked one inside a
     * {@link java.util.concurrent.CompletionException}.
     *
     * @throws CancellationException if interrupted while waiting, which interrupts the goroutine too
     * @throws DeadlockException if the goroutine provably cannot end
     */
    public <T extends @Nullable Object> T call(Callable<T> task) {
        return Run.call(engine, Objects.requireNonNull(task, "task"));
    }

    /** How many goroutines may run at once. */
    public int procs() {
        return engine.procs();
    }

    /** Changes how many goroutines may run at once, from 1 to 4,096. No goroutine or timer is lost. */
    public void setProcs(int procs) {
        engine.setProcs(Settings.checkProcs(procs, "procs"));
    }

    /** The name that this scheduler has in dumps, metrics and its threads' names, such as "weft-0". */
    public String name() {
        return Census.name(engine);
    }

    /** The counts, now. */
    public Stats stats() {
        return Stats.of(engine);
    }

    /**
     * The goroutines that have not ended, in the order of their ids. Nothing is stopped, so one that starts, ends or
     * moves between queues meanwhile may be missed. Takes a stack trace of each.
     */
    public List<GoroutineInfo> goroutines() {
        return Inspection.all(engine);
    }

    /**
     * The goroutines that can never wake, because nothing that could still run can reach what they wait for. They stay
     * parked, and are listed again by later calls, until the scheduler closes. One that waits on something in a static
     * field or in a live thread's variables is not listed. Costs a full collection, and a second if there are leaks.
     *
     * <p>Under ZGC and Shenandoah the proof discards the goroutines. They are still listed, but {@link #close} cannot
     * interrupt them.
     *
     * @throws UnsupportedOperationException if the JVM does not collect garbage
     */
    public List<GoroutineInfo> leaks() {
        return Leaks.find(engine);
    }

    /**
     * Shows this scheduler in the platform's MBean server as a {@link SchedulerMXBean} until it closes, and returns the
     * object name. Calling again does nothing more. {@code -Dweft.jmx=true} does this for every scheduler.
     */
    public String registerMBean() {
        return Management.register(engine);
    }

    /** The counts and then the {@link #goroutines}, as text with identical stacks grouped. */
    public String dump() {
        return (name() + ": " + stats() + "\n\n" + Dump.format(goroutines())).strip();
    }

    /**
     * A new executor that runs each task as a goroutine on a fresh thread. Shutting it down affects only its tasks.
     * Closing the scheduler shuts it down too, and interrupts them.
     */
    public ExecutorService executor() {
        return executors.add(Executors.newThreadPerTaskExecutor(threadFactory()));
    }

    /**
     * A factory of fresh, joinable virtual threads that run as goroutines of this scheduler. Once that is closed,
     * starting one throws {@link RejectedExecutionException}.
     */
    public ThreadFactory threadFactory() {
        return task -> engine.newThread(new ThreadGoroutine(task));
    }

    /**
     * Refuses new work from outside, interrupts the goroutines that are left, waits up to five seconds for them, and
     * ends the scheduler's threads. A goroutine that outlasts that goes on as a stock virtual thread. Closing again, or
     * closing the default scheduler, does nothing.
     */
    @Override
    public void close() {
        engine.close();
        if (engine.isClosing()) {
            executors.shutDown();
        }
    }

    /** The settings of a new scheduler. */
    public static final class Builder {
        private int procs;
        private int maxThreads = Settings.DEFAULT_MAX_THREADS;
        private long idleTimeout = Settings.DEFAULT_IDLE_TIMEOUT;

        private Builder() {}

        /**
         * How many goroutines may run at once, from 1 to 4,096. The default comes from {@code -Dweft.procs}, then
         * {@code WEFT_PROCS}, then the processors available to the JVM.
         */
        public Builder procs(int procs) {
            this.procs = Settings.checkProcs(procs, "procs");
            return this;
        }

        /** The most OS threads that may carry goroutines, blocked ones included; 10,000 by default. */
        public Builder maxThreads(int maxThreads) {
            if (maxThreads < 1) {
                throw new IllegalArgumentException("maxThreads must be at least 1, not " + maxThreads);
            }
            this.maxThreads = maxThreads;
            return this;
        }

        /** How long a spare OS thread waits for work before it ends; ten seconds by default. */
        public Builder idleTimeout(Duration idleTimeout) {
            this.idleTimeout = Clock.nanos(idleTimeout, "idleTimeout");
            return this;
        }

        /** Starts the scheduler. */
        public Scheduler build() {
            int count = procs > 0 ? procs : Settings.defaultProcs();
            return of(Engine.open(new Settings(count, maxThreads, idleTimeout, true, null)));
        }
    }
}
