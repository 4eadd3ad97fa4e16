package dev.weft.test;

import dev.weft.internal.sched.G;
import dev.weft.internal.sched.Strand;
import dev.weft.internal.sched.Work;

import org.jspecify.annotations.Nullable;

import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;

/**
 * The living goroutines of a schedule, by id.
 *
 * <p>Invariants. An actor lives until its thread ends, which is after its strand has let go of the goroutine. Only the
 * M changes the cast; any thread may read {@link #all}.
 */
final class Cast {
    private final Map<Long, Actor> byId = new ConcurrentSkipListMap<>();
    private final IdentityHashMap<Work, Actor> byStrand = new IdentityHashMap<>();
    private final Strategy strategy;
    private @Nullable Actor lastMonitorHolder;

    Cast(Strategy strategy) {
        this.strategy = strategy;
    }

    Collection<Actor> all() {
        return byId.values();
    }

    /** The actor for an entry of a run queue, new if need be; null if the entry has outlived its goroutine. */
    @Nullable Actor of(Work work) {
        Actor actor = byStrand.get(work);
        G goroutine = work instanceof Strand strand ? strand.goroutine() : (G) work;
        if (actor == null && goroutine != null) {
            actor = new Actor(goroutine);
            byId.put(goroutine.id(), actor);
            strategy.admit(actor);
            bind(actor, work);
        }
        return actor;
    }

    /** Notes what the actor runs on. */
    void bind(Actor actor, @Nullable Work work) {
        if (actor.strand == null && work instanceof Strand strand) {
            actor.strand = strand;
            byStrand.put(strand, actor);
        }
    }

    void remove(Actor actor) {
        byId.remove(actor.goroutine.id());
        byStrand.remove(actor.work());
    }

    /** If not, the monitor at which the actor waits is held outside the simulation. */
    boolean anotherHoldsMonitor(Actor waiting) {
        if (lastMonitorHolder != null && mayBlock(lastMonitorHolder, waiting)) {
            return true;
        }
        lastMonitorHolder = all().stream().filter(actor -> mayBlock(actor, waiting)).findFirst().orElse(null);
        return lastMonitorHolder != null;
    }

    /** Whether the actor is known to have no chance at its monitor, which saves a try and a new look at its stack. */
    boolean isShutOut(Actor waiting) {
        MonitorUse wanted = waiting.monitors;
        Actor holder = wanted != null && anotherHoldsMonitor(waiting) ? lastMonitorHolder : null;
        return wanted != null && holder != null && holder.monitors != null && holder.monitors.blocks(wanted);
    }

    private static boolean mayBlock(Actor actor, Actor waiting) {
        return actor != waiting
                && actor.strand != null
                && waiting.strand != null
                && monitors(actor, actor.strand).mayBlock(monitors(waiting, waiting.strand));
    }

    private static MonitorUse monitors(Actor actor, Strand strand) {
        if (actor.monitors == null) {
            actor.monitors = new MonitorUse(strand);
        }
        return actor.monitors;
    }
}
