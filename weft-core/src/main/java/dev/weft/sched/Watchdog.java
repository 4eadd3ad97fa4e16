package dev.weft.sched;

import dev.weft.internal.diag.Daemon;
import dev.weft.internal.sched.Engine;
import dev.weft.internal.sched.Failure;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.locks.LockSupport;

/**
 * The thread that looks for deadlocks while any long {@link Run} is waiting. It is not the waiter, which may be a
 * goroutine and would then break the silence that it listens for.
 *
 * <p>Invariants. The class's monitor guards the runs and the flag. At most one thread is past {@link #next} at a time,
 * and it alone uses the silences.
 */
final class Watchdog {
    private static final Set<Run<?>> RUNS = new HashSet<>();
    private static final Map<Engine, Silence> SILENCES = new WeakHashMap<>();
    private static boolean running;

    private Watchdog() {}

    static synchronized void add(Run<?> run) {
        if (System.getProperty("weft.deadlocks", "").equals("false")) {
            return;
        }
        if (!running) {
            Daemon.start("weft-watchdog", Watchdog::watch);
            running = true;
        }
        RUNS.add(run);
    }

    static synchronized void remove(Run<?> run) {
        RUNS.remove(run);
    }

    private static synchronized Map<Engine, List<Run<?>>> next() {
        var byEngine = new HashMap<Engine, List<Run<?>>>();
        RUNS.forEach(run -> byEngine.computeIfAbsent(run.engine, _ -> new ArrayList<>()).add(run));
        running = !RUNS.isEmpty();
        return byEngine;
    }

    private static void watch() {
        while (look()) {
            Thread.interrupted(); // An interrupt would turn the sleep into a spin.
            LockSupport.parkNanos(Silence.FIRST); // Two looks that agree show a silence, so more would add little.
        }
    }

    private static boolean look() {
        try {
            Map<Engine, List<Run<?>>> waiting = next();
            waiting.forEach(
                    (engine, runs) -> SILENCES.computeIfAbsent(engine, _ -> new Silence()).listen(engine, runs));
            return !waiting.isEmpty();
        } catch (OutOfMemoryError e) {
            return true; // The program will hear of it soon enough.
        } catch (RuntimeException | Error e) {
            Failure.report("weft-watchdog", e);
            return true;
        }
    }
}
