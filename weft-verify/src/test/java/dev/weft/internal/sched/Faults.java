package dev.weft.internal.sched;

import static dev.weft.verify.Checks.await;
import static dev.weft.verify.Checks.awaitWaiting;
import static dev.weft.verify.Checks.inParallel;
import static dev.weft.verify.Checks.require;

import dev.weft.Weft;
import dev.weft.chan.Chan;
import dev.weft.internal.sched.Rig.Token;
import dev.weft.sched.GoroutineInfo;
import dev.weft.sched.Scheduler;
import dev.weft.sched.Task;
import dev.weft.time.Alarm;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** Mishaps and rare orders of events, forced on a running scheduler. As a program, it runs those that are named. */
public final class Faults {
    public static final Map<String, Task> ALL =
            Map.of(
                    "threadCannotStart",
                    Faults::threadCannotStart,
                    "handlerThrows",
                    Faults::handlerThrows,
                    "closeRacesWithGo",
                    Faults::closeRacesWithGo,
                    "dumpsUnderLoad",
                    Faults::dumpsUnderLoad,
                    "newThreadFindsWorkAtOnce",
                    Faults::newThreadFindsWorkAtOnce,
                    "lockWaitsForStaleEntry",
                    Faults::lockWaitsForStaleEntry,
                    "forwardingReentersQueue",
                    Faults::forwardingReentersQueue,
                    "resizeAfterClose",
                    Faults::resizeAfterClose,
                    "timerFiresAfterReset",
                    Faults::timerFiresAfterReset,
                    "runKeepsItsThread",
                    Faults::runKeepsItsThread);

    private Faults() {}

    public static void main(String[] names) throws Exception {
        for (String name : names) {
            ALL.get(name).run();
        }
    }

    private static void threadCannotStart() {
        var refusals = new AtomicInteger(3);
        var reported = new AtomicInteger();
        var ran = new AtomicInteger();
        withHandler(
                (_, thrown) -> reported.addAndGet(thrown instanceof OutOfMemoryError ? 1 : 100),
                () -> {
                    Engine engine = Engine.open(Settings.of(2));
                    engine.threads.starter =
                            thread -> {
                                if (refusals.getAndDecrement() > 0) {
                                    throw new OutOfMemoryError("unable to create native thread");
                                }
                                thread.start();
                            };
                    for (int i = 0; i < 100; i++) {
                        spawn(engine, ran::incrementAndGet);
                    }
                    await(() -> ran.get() == 100 && reported.get() > 0, "every goroutine, and a report");
                    requireBothProcsWork(engine);
                    require(reported.get() == 1, "the failure was not reported exactly once");
                    engine.close();
                });
    }

    private static void handlerThrows() {
        var calls = new AtomicInteger();
        Thread.UncaughtExceptionHandler handler =
                (_, _) -> {
                    calls.incrementAndGet();
                    throw new IllegalStateException("expected, from the handler");
                };
        withHandler(
                handler,
                () -> {
                    Engine engine = Engine.open(Settings.of(2));
                    for (int i = 0; i < 3; i++) {
                        spawn(engine, () -> require(false, "expected, from a goroutine"));
                    }
                    await(() -> calls.get() == 3 && engine.goroutines() == 0, "three reports");
                    requireBothProcsWork(engine);
                    engine.close();
                });
    }

    /** Each goroutine is refused or runs, and so does the child that it starts. */
    private static void closeRacesWithGo() {
        for (int round = 0; round < 30; round++) {
            Scheduler scheduler = Scheduler.builder().procs(1 + round % 3).build();
            var owed = new AtomicInteger();
            var started = new AtomicInteger();
            int closeAfter = 7 * round;
            Runnable starter =
                    () -> {
                        try {
                            for (; ; started.incrementAndGet()) {
                                scheduler.go(() -> {
                                    Weft.gosched();
                                    Weft.go(owed::decrementAndGet);
                                });
                                owed.incrementAndGet();
                                LockSupport.parkNanos(started.get() % 64 == 63 ? 1 : 0);
                            }
                        } catch (RejectedExecutionException e) {
                            // It has closed.
                        }
                    };
            inParallel(
                    starter,
                    starter,
                    () -> {
                        await(() -> started.get() >= closeAfter, "some goroutines");
                        scheduler.close();
                    });
            await(() -> owed.get() == 0 && scheduler.stats().threads() == 0, "all that was accepted, and the Ms");
        }
    }

    /** Taking a stack suspends its thread and submits it again, in the middle of whatever it is doing. */
    private static void dumpsUnderLoad() {
        try (Scheduler scheduler = Scheduler.builder().procs(2).build()) {
            var stop = new AtomicBoolean();
            var exchanges = new AtomicInteger();
            var ended = new AtomicInteger();
            for (int pair = 0; pair < 8; pair++) {
                Chan<Integer> channel = Weft.chan(pair % 3);
                scheduler.go(
                        "sender",
                        () -> {
                            for (int i = 0; !stop.get(); i++) {
                                channel.send(i);
                                Weft.go(Weft::gosched);
                                Weft.gosched();
                            }
                            channel.close();
                        });
                scheduler.go(
                        "receiver",
                        () -> {
                            int expected = 0;
                            for (int value : channel) {
                                require(value == expected++, "a value was lost");
                                exchanges.incrementAndGet();
                            }
                            ended.incrementAndGet();
                        });
            }
            for (int dump = 0; dump < 30; dump++) {
                int before = exchanges.get();
                List<GoroutineInfo> all = scheduler.goroutines();
                require(all.stream().map(GoroutineInfo::id).distinct().count() == all.size(), "one is listed twice");
                await(() -> exchanges.get() > before, "progress after a dump");
            }
            stop.set(true);
            await(() -> ended.get() == 8 && scheduler.stats().goroutines() == 0, "the end of all goroutines");
        }
    }

    /** The monitor can end a slice before the new M has run, which makes that take work without searching. */
    private static void newThreadFindsWorkAtOnce() {
        Engine engine = Engine.open(new Settings(2, 16, Clock.NEVER, false, null));
        engine.threads.starter =
                thread -> {
                    ((M) thread).requests.post(Requests.TURN);
                    thread.start();
                };
        requireBothProcsWork(engine);
        engine.close();
    }

    /** One M stalls just before it mounts a goroutine, which a second entry lets another M run. */
    private static void lockWaitsForStaleEntry() {
        Engine engine = Engine.open(Settings.of(2));
        Chan<Boolean> gate = Weft.chan();
        var found = new CompletableFuture<Strand>();
        var stalled = new AtomicBoolean();
        var stage = new AtomicInteger();
        spawn(
                engine,
                () -> {
                    found.complete(Strand.currentOrNull());
                    gate.recv();
                    stage.set(1);
                    try (var _ = Weft.lockThread()) {
                        stage.set(stalled.get() ? -1 : 2);
                    }
                });
        Strand strand = found.join();
        awaitWaiting(strand.thread);
        Tracer.installed = new Staller(strand, stalled);
        try {
            gate.close();
            await(stalled::get, "the first M");
            strand.wake(Placement.LAST);
            await(() -> stage.get() != 0, "the second M");
            LockSupport.parkNanos(50_000_000); // Time to go wrong in; nothing has to happen.
            stalled.set(false);
            await(() -> stage.get() != 1, "the lock");
            require(stage.get() == 2, "the thread was locked while another M could still mount the goroutine");
        } finally {
            Tracer.installed = null;
            engine.close();
        }
    }

    private static void forwardingReentersQueue() {
        Work[] batch = {new Token(0), new Token(1)};
        var forwarded = new ArrayList<Integer>();
        var queue =
                new SharedQueue(work -> {
                    forwarded.add(((Token) work).number);
                    Arrays.fill(batch, null); // As a spill by the same M would.
                });
        queue.close();
        queue.addAll(batch, 2);
        require(forwarded.equals(List.of(0, 1)), "work was lost");
    }

    private static void resizeAfterClose() {
        Scheduler scheduler = Scheduler.builder().procs(1).build();
        Alarm alarm = scheduler.call(() -> Weft.alarm(Duration.ofHours(1)));
        scheduler.close();
        scheduler.setProcs(4);
        Thread receiver =
                Thread.startVirtualThread(() -> {
                    for (int i = 0; i < 8; i++) {
                        alarm.reset(Duration.ofMillis(2));
                        alarm.recv();
                    }
                });
        await(() -> !receiver.isAlive(), "a tick");
    }

    /** The reset comes when the timer has left its heap, and has yet to deliver. */
    private static void timerFiresAfterReset() {
        Engine before = Engine.shared();
        try {
            var rig = Rig.withManualClock();
            Alarm alarm = Weft.alarm(Duration.ofNanos(1));
            Parker receiver = rig.queueWaiter((Selectable) alarm);
            rig.beforeNextClockReading(() -> require(alarm.reset(Duration.ofNanos(100)), "reset came too late"));
            rig.advance(1);
            require(receiver.isWaiting(), "a stale tick arrived");
            rig.advance(100);
            require(!receiver.isWaiting(), "the new tick never came");
        } finally {
            Engine.shared = before;
        }
    }

    /** An interrupted caller interrupts the thread that it last saw its goroutine on. */
    private static void runKeepsItsThread() {
        try (Scheduler scheduler = Scheduler.builder().procs(1).build()) {
            for (int i = 0; i < 20; i++) {
                var next = new CompletableFuture<Thread>();
                Thread first =
                        scheduler.call(() -> {
                            Weft.go(() -> next.complete(Thread.currentThread()));
                            return Thread.currentThread();
                        });
                require(next.join() != first, "another goroutine would get the interrupt");
            }
        }
    }

    /** The first goroutine keeps its P, with no checkpoint, until the second has run. */
    private static void requireBothProcsWork(Engine engine) {
        var arrived = new AtomicInteger();
        for (int i = 1; i <= 2; i++) {
            int count = i;
            spawn(
                    engine,
                    () -> {
                        arrived.incrementAndGet();
                        while (arrived.get() < 2) {
                            Thread.onSpinWait();
                        }
                    });
            await(() -> arrived.get() == count, "an M for an idle P");
        }
    }

    static void spawn(Engine engine, Runnable body) {
        engine.spawn(
                new G(null) {
                    @Override
                    protected void run() {
                        body.run();
                    }
                });
    }

    private static void withHandler(Thread.UncaughtExceptionHandler handler, Runnable body) {
        var before = Thread.getDefaultUncaughtExceptionHandler();
        Thread.setDefaultUncaughtExceptionHandler(handler);
        try {
            body.run();
        } finally {
            Thread.setDefaultUncaughtExceptionHandler(before);
        }
    }

    /** Holds the first M that is about to run the strand, for as long as {@code stalled} stays set. */
    private static final class Staller extends Tracer {
        private final AtomicBoolean used = new AtomicBoolean();
        private final Strand strand;
        private final AtomicBoolean stalled;

        Staller(Strand strand, AtomicBoolean stalled) {
            this.strand = strand;
            this.stalled = stalled;
        }

        @Override
        protected void onRunning(M m, Work work) {
            if (work == strand && !used.getAndSet(true)) {
                stalled.set(true);
                await(() -> !stalled.get(), "the end of the stall");
            }
        }

        @Override
        protected void onCreated(Engine engine, M m, G g) {}

        @Override
        protected void onStopped(M m, Work work) {}

        @Override
        protected void onEnded(M m) {}

        @Override
        protected void onWoke(Engine engine, M m, Strand strand) {}

        @Override
        protected void onStole(M thief, M victim) {}

        @Override
        protected void onPreempted(M m) {}

        @Override
        protected void onRetook(M m, P p) {}

        @Override
        protected void onMoved(M m) {}

        @Override
        protected void onSyscall(M m, boolean entering) {}
    }
}
