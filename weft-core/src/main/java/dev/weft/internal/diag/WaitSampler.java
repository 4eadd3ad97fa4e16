package dev.weft.internal.diag;

import dev.weft.internal.sched.Census;
import dev.weft.internal.sched.Clock;
import dev.weft.internal.sched.Engine;
import dev.weft.internal.sched.Strand;
import dev.weft.internal.sched.WaitReason;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds out where traced goroutines wait. A stack trace at every park would cost a hundred times the park, so this
 * looks now and then at those that have parked since and are still waiting: the long waits, which are the ones that
 * matter. It takes at most a tenth of the time. {@link Flight}'s monitor guards it.
 */
final class WaitSampler {
    private static final int MAX_PENDING = 1 << 16;
    private static final int STACKS_A_ROUND = 256;

    /** How far unused time carries over, so that one slow round does not put off the next. */
    private static final long CREDIT = 2_000_000_000;

    private Map<Engine, Set<Long>> pending = new HashMap<>();
    private long nextRound = Long.MIN_VALUE;

    void turnEnded(Engine engine, long goroutine, String outcome) {
        Set<Long> ids = pending.computeIfAbsent(engine, _ -> new HashSet<>());
        if (outcome.equals(TurnLog.ENDED)) {
            ids.remove(goroutine);
        } else if (ids.size() < MAX_PENDING) {
            ids.add(goroutine);
        }
    }

    /** Samples, if it is time or {@code last}, and returns how many events it committed. */
    int sample(boolean last) {
        long start = Clock.nanoTime();
        if (start < nextRound && !last) {
            return 0;
        }
        int taken = 0;
        var later = new HashMap<Engine, Set<Long>>();
        for (var entry : pending.entrySet()) {
            Engine engine = entry.getKey();
            for (Strand strand : entry.getValue().isEmpty() ? List.<Strand>of() : engine.registry.snapshot()) {
                long id = strand.goroutineId();
                if (!entry.getValue().contains(id)) {
                    continue;
                }
                if (taken == STACKS_A_ROUND) {
                    later.computeIfAbsent(engine, _ -> new HashSet<>()).add(id);
                } else if (commit(engine, strand)) {
                    taken++;
                }
            }
        }
        pending = later;
        nextRound = Math.max(nextRound, start - CREDIT) + 10 * (Clock.nanoTime() - start);
        return taken;
    }

    private static boolean commit(Engine engine, Strand strand) {
        Thread.State state = strand.thread().getState();
        if (!Stacks.isParked(state)) {
            return false;
        }
        var event = new Events.WaitSite();
        WaitReason reason = strand.reason();
        List<StackTraceElement> stack = Stacks.trim(strand.thread().getStackTrace());
        event.time = Clock.nanoTime();
        event.scheduler = Census.name(engine);
        event.proc = -1;
        event.goroutine = strand.goroutineId();
        event.reason = reason == WaitReason.NONE ? Stacks.jdkWait(state, stack) : reason.words();
        event.site = Stacks.site(stack);
        event.commit();
        return true;
    }
}
