package dev.weft.internal.diag;

import dev.weft.internal.jdk.AllThreads;
import dev.weft.internal.sched.Census;
import dev.weft.internal.sched.Clock;
import dev.weft.internal.sched.Engine;
import dev.weft.internal.sched.Observer;
import dev.weft.internal.sched.WaitReason;

import java.util.HashSet;
import java.util.concurrent.locks.LockSupport;

/**
 * Cheap signs that something is still to happen. They prove nothing, and only put off a {@link Probe}: so a healthy
 * server pays for no collection, and a main goroutine that blocks for good on purpose does not end a working program.
 */
public final class Prospects {
    private static final long SOON = 5_000_000_000L;

    private Prospects() {}

    /** Whether the scheduler has a timer that is due soon. */
    public static boolean ofTimers(Engine engine) {
        return engine.timers.earliest() < Clock.nanoTime() + SOON;
    }

    /** Whether a goroutine of the scheduler waits for a socket. It stays so until that goroutine runs. */
    public static boolean ofSockets(Engine engine) {
        return engine.registry.snapshot().stream()
                .anyMatch(strand ->
                        strand.reason() == WaitReason.NETWORK
                                || (strand.reason() == WaitReason.NONE && awaitsSocket(strand.thread())));
    }

    /** Whether any timer is pending, or any goroutine or thread of the launched program is busy or will be. */
    public static boolean ofProgram() {
        var inWeft = new HashSet<Thread>();
        for (Engine engine : Observer.engines()) {
            engine.registry.forEach(strand -> {
                if (strand.reason() != WaitReason.NONE && strand.isWaiting()) {
                    inWeft.add(strand.thread());
                }
            });
            if (engine.timers.earliest() != Clock.NEVER || !Census.mounted(engine).isEmpty() || ofSockets(engine)) {
                return true;
            }
        }
        return AllThreads.stream().anyMatch(thread -> !inWeft.contains(thread) && isPrograms(thread) && goesOn(thread));
    }

    /** The program's threads inherit its class loader. The JDK's pools and Weft's own threads do not. */
    private static boolean isPrograms(Thread thread) {
        ClassLoader loader = thread.getContextClassLoader();
        return !thread.isDaemon() || (loader != null && !loader.equals(ClassLoader.getSystemClassLoader()));
    }

    private static boolean goesOn(Thread thread) {
        Thread.State state = thread.getState();
        return state == Thread.State.RUNNABLE || state == Thread.State.TIMED_WAITING || awaitsSocket(thread);
    }

    /** The JDK's sockets park without a blocker, unlike its locks and queues, which saves most stack traces. */
    private static boolean awaitsSocket(Thread thread) {
        return LockSupport.getBlocker(thread) == null && Stacks.isInJdkIo(thread);
    }
}
