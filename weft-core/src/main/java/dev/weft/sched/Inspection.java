package dev.weft.sched;

import dev.weft.internal.diag.Probe;
import dev.weft.internal.diag.Stacks;
import dev.weft.internal.sched.Census;
import dev.weft.internal.sched.Clock;
import dev.weft.internal.sched.Engine;
import dev.weft.internal.sched.G;
import dev.weft.internal.sched.Gate;
import dev.weft.internal.sched.Strand;
import dev.weft.internal.sched.WaitReason;
import dev.weft.sched.GoroutineInfo.State;

import org.jspecify.annotations.Nullable;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One look at a scheduler's goroutines. Nothing is stopped, so each is seen at a moment of its own. */
final class Inspection {
    private final Engine engine;
    private final Set<Strand> mounted;
    private final Map<Long, GoroutineInfo> found = new HashMap<>();

    /** Equal stacks are kept once, so that memory grows with the number of goroutines and not with their depth. */
    private final Map<List<StackTraceElement>, List<StackTraceElement>> stacks = new HashMap<>();

    private @Nullable Map<Long, Long> goroutineOfThread;

    private Inspection(Engine engine) {
        this.engine = engine;
        mounted = new HashSet<>(Census.mounted(engine));
    }

    /** Every goroutine, by id. The queues are read first, since a goroutine moves from them to a strand. */
    static List<GoroutineInfo> all(Engine engine) {
        var inspection = new Inspection(engine);
        engine.forEachQueued(work -> {
            if (work instanceof G g) {
                inspection.add(g, State.RUNNABLE, "", 0, 0, List.of());
            }
        });
        var strands = new ArrayList<Strand>();
        Probe.exclusively(() -> {
            engine.registry.forEach(strands::add);
            Leaks.discarded(engine).forEach(g -> inspection.found.put(g.id(), g));
        });
        strands.forEach(inspection::add);
        return Dump.byId(inspection.found.values());
    }

    /** The goroutines of these strands, by id. */
    static List<GoroutineInfo> of(Engine engine, Collection<Strand> strands) {
        var inspection = new Inspection(engine);
        strands.forEach(inspection::add);
        return Dump.byId(inspection.found.values());
    }

    private void add(Strand strand) {
        G g = strand.goroutine();
        if (g == null) {
            return;
        }
        Thread.State threadState = strand.thread().getState();
        WaitReason reason = strand.reason();
        long waited = strand.waitedMillis(Clock.nanoTime());
        List<StackTraceElement> stack = stack(strand.thread().getStackTrace());
        if (strand.goroutineId() != g.id()) {
            found.remove(g.id()); // It has ended, and the stack may be its successor's.
        } else if (reason != WaitReason.NONE && strand.isWaiting()) {
            add(g, State.WAITING, reason.words(), waited, holder(strand), stack);
        } else if (reason == WaitReason.NONE && Stacks.isParked(threadState)) {
            add(g, State.WAITING, Stacks.jdkWait(threadState, stack), 0, 0, stack);
        } else {
            add(g, activeState(strand), "", 0, 0, stack);
        }
    }

    private void add(G g, State state, String reason, long millis, long heldBy, List<StackTraceElement> stack) {
        Throwable started = g.origin();
        List<StackTraceElement> origin = started == null ? List.of() : stack(started.getStackTrace());
        Duration waited = Duration.ofMillis(millis);
        found.put(
                g.id(),
                new GoroutineInfo(g.id(), g.parentId(), g.name(), state, reason, waited, heldBy, stack, origin));
    }

    private State activeState(Strand strand) {
        if (strand.isInSyscall()) {
            return State.SYSCALL;
        }
        return strand.isPreempted() ? State.PREEMPTED : mounted.contains(strand) ? State.RUNNING : State.RUNNABLE;
    }

    private List<StackTraceElement> stack(StackTraceElement[] frames) {
        return stacks.computeIfAbsent(Stacks.trim(frames), trimmed -> trimmed);
    }

    private long holder(Strand strand) {
        Object awaited = strand.awaited();
        if (!((awaited instanceof Gate.Reading reading ? reading.gate() : awaited) instanceof Gate gate)) {
            return 0;
        }
        if (goroutineOfThread == null) {
            var ids = new HashMap<Long, Long>();
            engine.registry.forEach(other -> ids.put(other.thread().threadId(), other.goroutineId()));
            goroutineOfThread = ids;
        }
        return goroutineOfThread.getOrDefault(gate.writerThread(), 0L);
    }
}
