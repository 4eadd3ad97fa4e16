package dev.weft.test;

import dev.weft.internal.sched.Director;
import dev.weft.internal.sched.Strand;
import dev.weft.internal.sched.WaitReason;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;

/** Recognises the ways in which code leaves a simulation's control. */
final class Escapes {
    private static final StackWalker STACK = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

    /** The JDK has no hook for a new thread, but asks each inheritable thread-local for the child's value. */
    private static final InheritableThreadLocal<Boolean> TRIPWIRE =
            new InheritableThreadLocal<>() {
                @Override
                protected Boolean childValue(Boolean parent) {
                    if (Director.current() instanceof Stage stage && isMakingThread()) {
                        stage.schedule().fail(newThread(new Throwable("The thread was made here")));
                    }
                    return parent;
                }
            };

    private Escapes() {}

    /** From now on, it is noticed if the calling goroutine or a descendant makes a thread. */
    static void watchForThreads() {
        TRIPWIRE.set(true);
    }

    static Fault newThread(@Nullable Throwable where) {
        return Fault.escape(
                "a goroutine made a thread of its own, which no seed controls. Use go or scheduler().threadFactory(),"
                        + " or start the thread before the simulation",
                where);
    }

    /** What is wrong with the wait that the strand has just begun, if anything. */
    static @Nullable Fault ofWait(Actor actor, Strand strand) {
        if (strand.reason() == WaitReason.NETWORK) {
            return socket(actor);
        }
        Thread thread = strand.thread();
        Thread.State state = thread.getState();
        if (strand.reason() == WaitReason.NONE && LockSupport.getBlocker(thread) == null) {
            if (Arrays.stream(thread.getStackTrace())
                    .anyMatch(frame -> frame.getClassName().startsWith("sun.nio.ch."))) {
                return socket(actor);
            }
            if (state == Thread.State.TIMED_WAITING) {
                return realTime(actor);
            }
        }
        // No other goroutine has run since it began to wait. A wake-up in that instant comes in on the M, like its own.
        return state == Thread.State.RUNNABLE
                ? Fault.escape(actor.goroutine.label() + " was woken by the real clock or a foreign thread", null)
                : null;
    }

    /** A timed wait of the JDK's that only its time-out can end. */
    static Fault realTime(Actor actor) {
        return Fault.escape(
                actor.goroutine.label()
                        + " waits on the real clock, in Thread.sleep or another timed wait of the JDK's. Use Weft's"
                        + " sleep, timers and locks",
                null);
    }

    /** Whether the caller is the thread with which the JDK wakes those that wait for a monitor. */
    static boolean isMonitorWakeUp() {
        return Thread.currentThread().getName().equals("VirtualThread-unblocker");
    }

    /** The caller, which is outside the simulation, has woken or started a goroutine inside. */
    static Fault ofIntruder() {
        var where = new Throwable("The thread came in here");
        if (Arrays.stream(where.getStackTrace()).anyMatch(frame -> frame.getMethodName().endsWith("TimeoutExpired"))) {
            return Fault.escape(
                    "Thread.sleep or another timed wait of the JDK's ran out on the real clock. Use Weft's sleep,"
                            + " timers and locks",
                    null);
        }
        Thread thread = Thread.currentThread();
        String name = thread.getName().isEmpty() ? "#" + thread.threadId() : '"' + thread.getName() + '"';
        return Fault.escape("the foreign thread " + name + " woke or started a goroutine", where);
    }

    private static Fault socket(Actor actor) {
        return Fault.escape(actor.goroutine.label() + " waits for a socket. Put a channel in its place", null);
    }

    /** Weft asks for inherited values too, for each goroutine, and makes the threads of a thread factory. */
    private static boolean isMakingThread() {
        return STACK.walk(frames ->
                frames.map(StackWalker.StackFrame::getDeclaringClass)
                        .dropWhile(type -> type.getNestHost() == Escapes.class)
                        .filter(type -> type.getModule() != Thread.class.getModule())
                        .findFirst()
                        .filter(type -> !type.getName().startsWith("dev.weft.internal."))
                        .isPresent());
    }
}
