package dev.weft.sched;

import dev.weft.internal.diag.Probe;
import dev.weft.internal.diag.Prospects;
import dev.weft.internal.jdk.RecordCaches;
import dev.weft.internal.sched.Census;
import dev.weft.internal.sched.Clock;
import dev.weft.internal.sched.Engine;
import dev.weft.internal.sched.Strand;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Decides when a scheduler has been silent for long enough to be worth a {@link Probe}, which costs the whole process a
 * collection. Each probe that finds nothing makes the next need a silence four times as long, so their number grows
 * with the logarithm of the longest silence. The first is forgiven once a goroutine has run again.
 *
 * <p>Only the {@link Watchdog} uses this. It must not keep the engine, which is its key in a weak map.
 */
final class Silence {
    /** The shortest silence that is probed. */
    static final long FIRST = 750_000_000;

    private static final long RECHECK = 1_000_000_000;

    /** For a state that only a goroutine's turn can end. Not never, since the count of turns is only a hint. */
    private static final long RECHECK_SETTLED = 60_000_000_000L;

    /** Goroutines that an earlier report has shown, and a later one should not. */
    private final Set<Long> reported = new HashSet<>();

    private long dispatches = -1;
    private int runsHash;
    private long settledUntil;
    private long since;
    private long lookAt;
    private int fruitless;

    void listen(Engine engine, List<Run<?>> runs) {
        long now = Clock.nanoTime();
        long seen = Census.dispatches(engine);
        if (seen != dispatches || !engine.isIdle() || !Census.mounted(engine).isEmpty()) {
            dispatches = seen;
            since = now;
            settledUntil = now;
            lookAt = now + patience(Math.max(0, fruitless - 1));
        } else if (now >= lookAt && (now >= settledUntil || runs.hashCode() != runsHash) && !engine.isClosing()) {
            if (!awaitsCandidate(engine, runs) || Prospects.ofSockets(engine)) {
                runsHash = runs.hashCode();
                settledUntil = now + RECHECK_SETTLED;
            } else if (isLaunched() ? Prospects.ofProgram() : Prospects.ofTimers(engine)) {
                lookAt = now + Math.max(RECHECK, 100 * (Clock.nanoTime() - now));
            } else {
                lookAt = Math.max(since + patience(++fruitless), now + RECHECK);
                probe(engine, runs);
            }
        }
    }

    private static boolean isLaunched() {
        return Boolean.getBoolean("weft.launcher");
    }

    private static long patience(int fruitless) {
        return FIRST << (2 * Math.min(fruitless, 14));
    }

    private static boolean awaitsCandidate(Engine engine, List<Run<?>> runs) {
        Set<Long> awaited = runs.stream().map(Run::goroutineId).collect(Collectors.toSet());
        var strands = new ArrayList<Strand>();
        Probe.exclusively(() -> strands.addAll(engine.registry.snapshot())); // A probe could be hiding the stuck ones.
        return strands.stream().anyMatch(strand -> awaited.contains(strand.goroutineId()) && Probe.mayBeStuck(strand));
    }

    private void probe(Engine engine, List<Run<?>> runs) {
        if (isLaunched()) {
            RecordCaches.clear();
        }
        List<GoroutineInfo> goroutines;
        try {
            goroutines = Leaks.find(engine);
        } catch (UnsupportedOperationException noCollector) {
            return;
        }
        Set<Long> stuck = goroutines.stream().map(GoroutineInfo::id).collect(Collectors.toSet());
        List<Run<?>> deadlocked = runs.stream().filter(run -> stuck.contains(run.goroutineId())).toList();
        if (deadlocked.isEmpty()) {
            return;
        }
        for (Run<?> run : deadlocked) {
            var shown = new ArrayList<GoroutineInfo>();
            goroutines.stream().filter(g -> g.id() == run.goroutineId()).forEach(shown::add);
            goroutines.stream()
                    .filter(g -> g.id() != run.goroutineId() && !reported.contains(g.id()))
                    .forEach(shown::add);
            run.deadlocked(List.copyOf(shown));
            Watchdog.remove(run);
        }
        reported.addAll(stuck);
        fruitless = 0;
        dispatches = -1;
    }
}
