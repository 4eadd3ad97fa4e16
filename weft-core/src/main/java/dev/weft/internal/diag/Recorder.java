package dev.weft.internal.diag;

import dev.weft.internal.diag.EventLog.Kind;
import dev.weft.internal.jdk.Jdk;
import dev.weft.internal.sched.Clock;
import dev.weft.internal.sched.Engine;
import dev.weft.internal.sched.G;
import dev.weft.internal.sched.M;
import dev.weft.internal.sched.P;
import dev.weft.internal.sched.Strand;
import dev.weft.internal.sched.Tracer;
import dev.weft.internal.sched.WaitReason;
import dev.weft.internal.sched.Work;

import org.jspecify.annotations.Nullable;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Writes the scheduler's events to logs, one for each M and one for all other threads, which {@link Flight} drains. */
final class Recorder extends Tracer {
    private static final long NOBODY = -1;

    final EventLog outside = new EventLog();
    final Queue<TurnLog> logs = new ConcurrentLinkedQueue<>();

    @Override
    protected void onCreated(Engine engine, @Nullable M m, G g) {
        note(Kind.START, engine, m, g.id(), g.parentId(), g.name());
    }

    @Override
    protected void onRunning(M m, Work work) {
        long id = work instanceof G g ? g.id() : work instanceof Strand strand ? strand.goroutineId() : 0;
        log(m).change(TurnLog.ENDED, id, work instanceof Strand strand && strand.isInSyscall());
    }

    @Override
    protected void onStopped(M m, @Nullable Work work) {
        String outcome = TurnLog.PARKED;
        if (work instanceof Strand strand) {
            WaitReason reason = strand.reason();
            if (reason != WaitReason.NONE) {
                outcome = reason.words();
            } else if (Jdk.hasYielded(strand.thread())) {
                outcome = TurnLog.YIELDED;
            }
        }
        log(m).change(outcome, NOBODY, false);
    }

    @Override
    protected void onEnded(M m) {
        log(m).outcome = TurnLog.ENDED;
    }

    @Override
    protected void onWoke(Engine engine, @Nullable M m, Strand strand) {
        long by = m != null && Strand.currentOrNull() != null ? log(m).goroutine : 0;
        note(Kind.WAKE, engine, m, strand.goroutineId(), by, "");
    }

    @Override
    protected void onStole(M thief, M victim) {
        note(Kind.STEAL, thief.engine(), thief, 0, victim.procIndex(), "");
    }

    @Override
    protected void onPreempted(M m) {
        log(m).outcome = TurnLog.PREEMPTED;
    }

    @Override
    protected void onRetook(M m, P p) {
        long goroutine = m.traceLog instanceof TurnLog log ? log.goroutine : 0;
        outside.add(Kind.HANDOFF, m.engine(), Clock.nanoTime(), p.index(), goroutine, 0, "");
    }

    @Override
    protected void onMoved(M m) {
        log(m).moved();
    }

    @Override
    protected void onSyscall(M m, boolean entering) {
        log(m).call(entering);
    }

    private void note(Kind kind, Engine engine, @Nullable M m, long goroutine, long number, String text) {
        EventLog log = m == null ? outside : log(m);
        log.add(kind, engine, Clock.nanoTime(), m == null ? -1 : m.procIndex(), goroutine, number, text);
    }

    private TurnLog log(M m) {
        if (m.traceLog instanceof TurnLog log && log.owner.equals(this)) {
            return log;
        }
        var log = new TurnLog(this, m);
        logs.add(log);
        m.traceLog = log;
        return log;
    }
}
