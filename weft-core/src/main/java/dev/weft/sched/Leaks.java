package dev.weft.sched;

import dev.weft.internal.diag.Probe;
import dev.weft.internal.jdk.Lifeline;
import dev.weft.internal.sched.Clock;
import dev.weft.internal.sched.Engine;
import dev.weft.internal.sched.Strand;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Finds a scheduler's stuck goroutines, and keeps notes of those that the proof had to discard until it closes.
 *
 * <p>Invariant: notes are added only within {@link Probe#exclusively}.
 */
final class Leaks {
    private static final Map<Engine, Map<Long, Note>> DISCARDED = new ConcurrentHashMap<>();

    private record Note(GoroutineInfo goroutine, long time) {
        GoroutineInfo now() {
            GoroutineInfo g = goroutine;
            var waited =
                    g.waited().isZero() ? g.waited() : g.waited().plusMillis((Clock.nanoTime() - time) / 1_000_000);
            return new GoroutineInfo(
                    g.id(),
                    g.parentId(),
                    g.name(),
                    g.state(),
                    g.waitReason(),
                    waited,
                    g.heldBy(),
                    g.stack(),
                    g.origin());
        }
    }

    private Leaks() {}

    static List<GoroutineInfo> find(Engine engine) {
        var found = new ArrayList<GoroutineInfo>();
        Probe.exclusively(() -> {
            if (Lifeline.worksForThreads()) {
                found.addAll(Inspection.of(engine, Probe.stuck(engine)));
            } else {
                discard(engine);
                found.addAll(discarded(engine));
            }
        });
        return Dump.byId(found);
    }

    static Collection<GoroutineInfo> discarded(Engine engine) {
        return DISCARDED.getOrDefault(engine, Map.of()).values().stream().map(Note::now).toList();
    }

    static int discardedCount(Engine engine) {
        return DISCARDED.getOrDefault(engine, Map.of()).size();
    }

    /** Taking the notes can be slow, so a goroutine that has begun another wait since is left for the next probe. */
    private static void discard(Engine engine) {
        var stamps = new HashMap<Long, Long>();
        var notes = new HashMap<Long, Note>();
        for (GoroutineInfo g : describeCandidates(engine, stamps)) {
            notes.put(g.id(), new Note(g, Clock.nanoTime()));
        }
        Map<Long, Note> kept =
                DISCARDED.computeIfAbsent(
                        engine,
                        _ -> {
                            engine.afterClose.add(() -> DISCARDED.remove(engine));
                            return new ConcurrentHashMap<>();
                        });
        Probe.discard(
                engine,
                strand ->
                        notes.containsKey(strand.goroutineId())
                                && Long.valueOf(stamp(strand)).equals(stamps.get(strand.goroutineId())),
                id -> kept.put(id, notes.get(id)));
        if (engine.isClosing()) {
            DISCARDED.remove(engine);
        }
    }

    private static List<GoroutineInfo> describeCandidates(Engine engine, Map<Long, Long> stamps) {
        List<Strand> candidates = engine.registry.snapshot().stream().filter(Probe::mayBeStuck).toList();
        candidates.forEach(strand -> stamps.put(strand.goroutineId(), stamp(strand)));
        return Inspection.of(engine, candidates);
    }

    /** Differs between waits in Weft, unless they began in the same millisecond for the same reason. */
    private static long stamp(Strand strand) {
        return strand.waitedMillis(0) << Integer.SIZE ^ strand.reason().hashCode();
    }
}
