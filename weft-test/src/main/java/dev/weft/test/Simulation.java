package dev.weft.test;

import dev.weft.Weft;
import dev.weft.internal.sched.Director;
import dev.weft.internal.sched.M;
import dev.weft.sched.Task;

import java.time.InstantSource;
import java.util.concurrent.CancellationException;
import java.util.stream.LongStream;

/**
 * Runs ordinary concurrent code in virtual time, on a schedule that a seed picks.
 *
 * {@snippet file = "dev/weft/test/ManualTest.java" region = explore}
 *
 * <p>Goroutines run one at a time. The seed decides who goes on before each Weft operation, which ready case a {@code
 * select} takes, and the order of timers that are due together. The clock starts at 2000-01-01T00:00:00Z, moves only
 * when every goroutine waits, and stops when the task returns. The same seed gives the same run in any JVM, provided
 * that the task makes its own state and depends on nothing else that varies.
 *
 * <p>A run ends in a {@link SimulationError} if the task throws, a goroutine's failure is uncaught or never read, all
 * goroutines wait for ever, one is left behind, a {@linkplain Limits limit} is passed, or the code uses the real clock,
 * a socket or another thread. The goroutines that are left are then interrupted, so that their {@code finally} blocks
 * run. If the caller is interrupted, the same happens and the call throws {@link CancellationException}.
 *
 * <p>Any number of threads may run simulations at once. They do not nest.
 */
public final class Simulation {
    private Simulation() {}

    /** Runs the task once, on the schedule that the seed picks. */
    public static void run(long seed, Task task) {
        run(seed, Limits.DEFAULT, task);
    }

    /** As {@link #run(long, Task)}, within other limits. */
    public static void run(long seed, Limits limits, Task task) {
        Verdict verdict = Stage.play(LongStream.of(seed), true, limits, task);
        if (verdict != null) {
            throw verdict.toError("");
        }
    }

    /**
     * Runs the task with the seeds from 1 to {@code schedules}, and throws for the first that fails. That seed is run
     * once more, to record source lines and to check that the failure replays.
     */
    public static void explore(int schedules, Task task) {
        explore(schedules, Limits.DEFAULT, task);
    }

    /** As {@link #explore(int, Task)}, within other limits, which hold for each schedule. */
    public static void explore(int schedules, Limits limits, Task task) {
        if (schedules < 1) {
            throw new IllegalArgumentException("schedules must be at least 1, not " + schedules);
        }
        Verdict found = Stage.play(LongStream.rangeClosed(1, schedules), false, limits, task);
        if (found == null) {
            return;
        }
        if (!found.fault().repeatable()) {
            throw found.toError("");
        }
        Verdict replayed = Stage.play(LongStream.of(found.seed()), true, limits, task);
        if (replayed != null && replayed.steps().fingerprint() == found.steps().fingerprint()) {
            throw replayed.toError("");
        }
        throw found.toError(
                "This seed did not replay: a second run went differently. The task depends on something besides the"
                        + " seed, such as state kept between runs, an unseeded Random or the real clock.");
    }

    /** The clock of {@link Weft#now}, for the code under test: virtual when read in a simulation, otherwise real. */
    public static InstantSource clock() {
        return Weft::now;
    }

    /**
     * Waits until every other goroutine has ended or waits, and no timer is due. The clock does not move meanwhile.
     *
     * @throws IllegalStateException outside a simulation
     * @throws CancellationException if interrupted while waiting
     */
    public static void awaitIdle() {
        if (!(Director.current() instanceof Stage stage)) {
            throw new IllegalStateException("awaitIdle must be called from a goroutine in a simulation");
        }
        M.checkpoint();
        stage.schedule().awaitIdle();
    }
}
