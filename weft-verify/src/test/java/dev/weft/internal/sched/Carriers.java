package dev.weft.internal.sched;

import static dev.weft.internal.sched.Faults.spawn;
import static dev.weft.verify.Checks.await;
import static dev.weft.verify.Checks.awaitWaiting;
import static dev.weft.verify.Checks.require;

import dev.weft.Weft;
import dev.weft.chan.Chan;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * When a goroutine may leave its M, and what it may leave behind there. Runs the check that the argument names, and
 * needs a JVM in which no scheduler has been opened.
 */
public final class Carriers {
    private Carriers() {}

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "batchStaysMounted" -> batchStaysMounted();
            case "socketCallLeftUnfinished" -> socketCallLeftUnfinished();
            case "timeoutFails" -> timeoutFails();
            default -> throw new IllegalArgumentException(args[0]);
        }
    }

    /** The JDK cannot schedule any time-out in this JVM. A sleep must still end, and the fault must be reported. */
    private static void timeoutFails() {
        System.setProperty("jdk.virtualThreadScheduler.timerQueues", "3"); // Fails an initialiser, as a full heap can.
        var heard = new CompletableFuture<Throwable>();
        Thread.setDefaultUncaughtExceptionHandler((_, thrown) -> heard.complete(thrown));

        var sleeper =
                Weft.async(() -> {
                    Thread.sleep(1_000);
                    return true;
                });
        try {
            await(heard::isDone, "the report");
        } finally {
            Thread.setDefaultUncaughtExceptionHandler(null);
        }
        await(sleeper::isDone, "the end of the sleep");
        require(sleeper.await() && heard.join() instanceof LinkageError, "the wrong fault was reported");
    }

    /**
     * A goroutine fires a batch of callbacks as its scheduler closes, and has to wait to start the default one. It must
     * not unmount, since the rest of the batch would be in an array that its M uses again.
     */
    private static void batchStaysMounted() {
        require(Engine.shared == null, "the default scheduler has already started");
        Engine engine = Engine.open(new Settings(1, 16, Clock.NEVER, false, null));
        long due = Clock.NEVER - 1;
        var inherited = new AtomicInteger();
        var firing = new CompletableFuture<Thread>();
        var stayed = new CompletableFuture<Boolean>();
        for (int i = 0; i < 2; i++) {
            engine.timers.schedule(new Callback(engine, inherited), due);
        }
        synchronized (Engine.class) {
            spawn(
                    engine,
                    () -> {
                        M m = M.current();
                        engine.closing = true;
                        firing.complete(Thread.currentThread());
                        int turn = m.dispatches;
                        engine.timers.fireDue(due, new Timer[2]);
                        stayed.complete(M.current() == m && m.dispatches == turn);
                    });
            await(() -> firing.isDone() && firing.join().getState() == Thread.State.BLOCKED, "the contention");
        }
        await(stayed::isDone, "the end of the batch");
        require(stayed.join(), "the goroutine unmounted in the middle of a batch");
        await(() -> inherited.get() == 2, "both callbacks, on the default scheduler");
    }

    /**
     * One goroutine parks inside a socket call, and the next on the only M blocks in a native read. No other work
     * waits, so the monitor takes the P only if it sees that the M is blocked.
     */
    private static void socketCallLeftUnfinished() throws IOException {
        Engine engine = Engine.open(new Settings(1, 1, Clock.NEVER, true, null));
        Chan<Boolean> gate = Weft.chan();
        var leaver = new CompletableFuture<Thread>();
        var reading = new CompletableFuture<M>();
        Process silent = new ProcessBuilder("cat").start();
        try {
            spawn(
                    engine,
                    () -> {
                        Network.borrowBuffer();
                        leaver.complete(Thread.currentThread());
                        gate.recv();
                    });
            await(leaver::isDone, "the socket call");
            awaitWaiting(leaver.join());
            await(engine::isIdle, "the M to fall idle");
            spawn(
                    engine,
                    () -> {
                        reading.complete(M.current());
                        try {
                            silent.getInputStream().read();
                        } catch (IOException e) {
                            throw new UncheckedIOException(e);
                        }
                    });
            await(() -> reading.isDone() && reading.join().p == null, "the P of the blocked M to be retaken");
        } finally {
            silent.getOutputStream().close();
            gate.close();
        }
        await(() -> engine.goroutines() == 0 && !silent.isAlive(), "both goroutines, and the process");
    }

    /** Starts a goroutine, which counts itself if it runs on the default scheduler. */
    private static final class Callback extends Timer {
        private final Engine engine;
        private final G goroutine;

        Callback(Engine engine, AtomicInteger inherited) {
            this.engine = engine;
            goroutine =
                    new G(null) {
                        @Override
                        protected void run() {
                            inherited.addAndGet(Engine.current() == Engine.shared ? 1 : 0);
                        }
                    };
        }

        @Override
        protected void fire() {
            engine.spawnCallback(goroutine, Placement.URGENT);
        }
    }
}
