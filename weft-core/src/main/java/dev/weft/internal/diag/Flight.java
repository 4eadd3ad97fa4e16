package dev.weft.internal.diag;

import dev.weft.internal.sched.Census;
import dev.weft.internal.sched.Tracer;

import jdk.jfr.FlightRecorder;
import jdk.jfr.FlightRecorderListener;
import jdk.jfr.Recording;

import org.jspecify.annotations.Nullable;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/**
 * Sends scheduler events to the flight recorder, for as long as a recording is running.
 *
 * <p>Invariants. This object's monitor guards its fields, and its holder never asks for the flight recorder's lock,
 * under which the listener and the end of a chunk call in. Each {@link Recorder} has one draining thread, which ends
 * with it.
 */
public final class Flight implements FlightRecorderListener {
    private static final long DRAIN_PERIOD = 10_000_000;
    private static final AtomicBoolean ENABLED = new AtomicBoolean();

    private WaitSampler sampler = new WaitSampler();
    private @Nullable Recorder recorder;
    private long events;
    private long dropped;

    private Flight() {}

    /** Starts listening for recordings, once for the JVM. */
    public static void enable() {
        if (ENABLED.getAndSet(true)) {
            return;
        }
        var flight = new Flight();
        loadClassesOfMs();
        Events.ALL.forEach(FlightRecorder::register);
        FlightRecorder.addPeriodicEvent(Events.Totals.class, flight::endChunk);
        FlightRecorder.addListener(flight);
        flight.follow();
    }

    /** Loading a class takes locks that goroutines take too, so no M may be the first to need one. */
    private static void loadClassesOfMs() {
        try {
            var lookup = MethodHandles.lookup();
            lookup.ensureInitialized(TurnLog.class);
            lookup.ensureInitialized(EventLog.Kind.class);
            lookup.ensureInitialized(EventLog.Entry.class);
        } catch (IllegalAccessException e) {
            throw new LinkageError("A class cannot reach its own package", e);
        }
    }

    @Override
    public void recordingStateChanged(Recording recording) {
        follow();
    }

    private synchronized void follow() {
        boolean wanted = new Events.Run().isEnabled();
        if (wanted == (recorder != null)) {
            return;
        }
        Recorder fresh = wanted ? new Recorder() : null;
        recorder = fresh;
        sampler = new WaitSampler();
        events = 0;
        dropped = 0;
        VarHandle.releaseFence(); // Ms read the tracer with a plain load.
        Tracer.installed = fresh;
        if (fresh != null) {
            Daemon.start(
                    "weft-trace",
                    () -> {
                        while (drain(fresh, false)) {
                            LockSupport.parkNanos(DRAIN_PERIOD);
                        }
                    });
        }
    }

    private synchronized void endChunk() {
        if (recorder != null) {
            drain(recorder, true);
            var totals = new Events.Totals();
            totals.events = events;
            totals.dropped = dropped;
            totals.commit();
        }
    }

    private synchronized boolean drain(Recorder from, boolean last) {
        if (!from.equals(recorder)) {
            return false;
        }
        commit(from.outside.take());
        for (var logs = from.logs.iterator(); logs.hasNext(); ) {
            TurnLog log = logs.next();
            if (!log.m.isAlive()) {
                logs.remove();
            } else if (last) {
                log.cut();
            }
            commit(log.take());
        }
        events += sampler.sample(last);
        return true;
    }

    private void commit(EventLog.Batch batch) {
        events += batch.entries().size() + batch.dropped();
        dropped += batch.dropped();
        for (EventLog.Entry entry : batch.entries()) {
            Events.Base event = eventFor(entry);
            event.time = entry.time();
            event.scheduler = Census.name(entry.engine());
            event.proc = entry.proc();
            event.goroutine = entry.goroutine();
            event.commit();
            if (entry.kind() == EventLog.Kind.RUN) {
                sampler.turnEnded(entry.engine(), entry.goroutine(), entry.text());
            }
        }
    }

    private static Events.Base eventFor(EventLog.Entry entry) {
        return switch (entry.kind()) {
            case START -> {
                var start = new Events.Start();
                start.parent = entry.number();
                start.name = entry.text();
                yield start;
            }
            case RUN -> {
                var run = new Events.Run();
                run.length = entry.number();
                run.outcome = entry.text();
                yield run;
            }
            case WAKE -> {
                var wake = new Events.Wake();
                wake.by = entry.number();
                yield wake;
            }
            case STEAL -> {
                var steal = new Events.Steal();
                steal.victim = (int) entry.number();
                yield steal;
            }
            case HANDOFF -> new Events.Handoff();
            case SYSCALL -> {
                var call = new Events.Syscall();
                call.length = entry.number();
                yield call;
            }
        };
    }
}
