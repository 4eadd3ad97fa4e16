package dev.weft.support;

import dev.weft.internal.sched.Engine;
import dev.weft.internal.sched.Settings;
import dev.weft.sched.Scheduler;
import dev.weft.sched.Task;
import dev.weft.sched.impl.TaskGoroutine;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.ref.Reference;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** What many tests of the runtime need. Waits here have no limit of their own; the test's time-out ends them. */
public final class Rig {
    private static final class Libc {
        static final MethodHandle USLEEP =
                function("usleep", FunctionDescriptor.of(ValueLayout.JAVA_INT, ValueLayout.JAVA_INT));
        static final MethodHandle PTHREAD_SELF = function("pthread_self", FunctionDescriptor.of(ValueLayout.JAVA_LONG));

        @SuppressWarnings("restricted")
        static MethodHandle function(String name, FunctionDescriptor type) {
            Linker linker = Linker.nativeLinker();
            return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), type);
        }
    }

    private Rig() {}

    public static Scheduler scheduler(int procs) {
        return Scheduler.builder().procs(procs).build();
    }

    /** A scheduler whose monitor ends slices but never takes a P away, so that only the plain rules can pass a test. */
    public static Scheduler withoutRetakes(int procs) {
        var settings = new Settings(procs, Settings.DEFAULT_MAX_THREADS, Settings.DEFAULT_IDLE_TIMEOUT, false, null);
        var scheduler = new CompletableFuture<Scheduler>();
        Engine.open(settings).spawn(new TaskGoroutine(null, () -> scheduler.complete(Scheduler.current())));
        return scheduler.join();
    }

    public static void run(int procs, Task task) {
        try (var scheduler = scheduler(procs)) {
            scheduler.run(task);
        }
    }

    public static void runWithoutRetakes(int procs, Task task) {
        try (var scheduler = withoutRetakes(procs)) {
            scheduler.run(task);
        }
    }

    public static Duration millis(long millis) {
        return Duration.ofMillis(millis);
    }

    public static void until(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            LockSupport.parkNanos(200_000);
            if (Thread.currentThread().isInterrupted()) {
                throw new AssertionError("Interrupted before the condition held");
            }
        }
    }

    /** Computes, with no checkpoint, until the condition holds. */
    public static void spinUntil(BooleanSupplier condition) {
        while (!condition.getAsBoolean() && !Thread.currentThread().isInterrupted()) {
            Thread.onSpinWait();
        }
    }

    public static void spinFor(long nanos) {
        long start = System.nanoTime();
        spinUntil(() -> System.nanoTime() - start >= nanos);
    }

    /** Starts a goroutine, and returns its thread once that has parked. */
    public static Thread parked(Scheduler scheduler, Task task) {
        var started = new CompletableFuture<Thread>();
        scheduler.go(() -> {
            started.complete(Thread.currentThread());
            task.run();
        });
        Thread thread = started.join();
        until(() -> thread.getState() == Thread.State.WAITING);
        return thread;
    }

    public static void untilCollected(Reference<?> reference) {
        until(() -> {
            System.gc();
            return reference.refersTo(null);
        });
    }

    /** Holds the OS thread in native code. */
    public static void nativeSleep(int millis) {
        try {
            int unused = (int) Libc.USLEEP.invokeExact(millis * 1000);
        } catch (Throwable t) {
            throw new AssertionError(t);
        }
    }

    public static long nativeThread() {
        try {
            return (long) Libc.PTHREAD_SELF.invokeExact();
        } catch (Throwable t) {
            throw new AssertionError(t);
        }
    }
}
