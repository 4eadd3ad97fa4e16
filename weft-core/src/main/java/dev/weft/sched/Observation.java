package dev.weft.sched;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.internal.diag.Daemon;
import dev.weft.internal.diag.Flight;
import dev.weft.internal.sched.Clock;
import dev.weft.internal.sched.Engine;
import dev.weft.internal.sched.Observer;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** The diagnostics that are asked for from outside the program. {@link Observer} loads this class by its name. */
final class Observation extends Observer {
    Observation() {}

    @Override
    protected void onOpened(Engine engine) {
        String period = System.getProperty("weft.schedtrace");
        if (period != null) {
            startSchedTrace(engine, millis(period));
        }
        if (Boolean.getBoolean("weft.jmx")) {
            Management.register(engine);
        }
        if (Boolean.getBoolean("weft.trace")) {
            Flight.enable();
        }
    }

    /**
     * {@code weft dump} makes a directory and asks for a thread dump, the one request that reaches a library's code
     * with no agent, open port or work at start-up. The answer is a new file there, which only this user can read.
     */
    @Override
    protected boolean onAttach(Engine engine) {
        Path request = Path.of(System.getProperty("java.io.tmpdir"), "weft-dump-" + ProcessHandle.current().pid());
        if (engine.isClosed() || !Files.isDirectory(request, LinkOption.NOFOLLOW_LINKS)) {
            return false;
        }
        Scheduler scheduler = Scheduler.of(engine);
        String text = Files.exists(request.resolve("leaks")) ? leaks(scheduler) : scheduler.dump();
        try {
            Files.write(Files.createTempFile(request, scheduler.name() + "-", ".txt"), text.getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return true;
    }

    private static String leaks(Scheduler scheduler) {
        List<GoroutineInfo> leaks = scheduler.leaks();
        return (scheduler.name() + ": " + Dump.count(leaks.size(), "leaked goroutine") + "\n\n" + Dump.format(leaks))
                .strip();
    }

    private static long millis(String text) {
        if (!text.strip().matches("0*[1-9][0-9]{0,8}")) {
            throw new IllegalArgumentException(
                    "-Dweft.schedtrace must be a positive number of milliseconds, not \"" + text + "\"");
        }
        return Long.parseLong(text.strip());
    }

    private static void startSchedTrace(Engine engine, long millis) {
        Scheduler scheduler = Scheduler.of(engine);
        var closed = new CountDownLatch(1);
        engine.afterClose.add(closed::countDown);
        long start = Clock.nanoTime();
        Daemon.start(
                scheduler.name() + "-schedtrace",
                () -> {
                    try {
                        while (!closed.await(millis, TimeUnit.MILLISECONDS)) {
                            long elapsed = TimeUnit.NANOSECONDS.toMillis(Clock.nanoTime() - start);
                            System.err.println(
                                    "SCHED " + scheduler.name() + " " + elapsed + "ms: " + scheduler.stats());
                        }
                    } catch (InterruptedException e) {
                        Thread.currentThread().interrupt();
                    }
                });
    }
}
