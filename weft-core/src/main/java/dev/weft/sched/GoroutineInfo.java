package dev.weft.sched;

import java.time.Duration;
import java.util.List;

/**
 * One goroutine at about one moment. {@link Dump#format} shows many at once.
 *
 * @param id unique within its scheduler, and positive
 * @param parentId the id of the goroutine that started it, or zero
 * @param name the name given at the start, or "goroutine"
 * @param state what it is doing
 * @param waitReason what it waits in, such as "chan receive" or "CountDownLatch.await"; empty unless it is waiting
 * @param waited how long this wait has lasted, to about a millisecond; zero unless it waits in Weft
 * @param heldBy the id of the goroutine that took the lock which this one waits for; zero if none is known
 * @param stack innermost call first, without the scheduler's own frames; empty if it has yet to start
 * @param origin the stack that started it; empty without {@code -Dweft.origins=true}
 */
public record GoroutineInfo(
        long id,
        long parentId,
        String name,
        State state,
        String waitReason,
        Duration waited,
        long heldBy,
        List<StackTraceElement> stack,
        List<StackTraceElement> origin) {

    /** What a goroutine is doing. */
    public enum State {
        /** On an OS thread, computing or in a call that it did not announce. */
        RUNNING,
        /** In a queue, new or woken. */
        RUNNABLE,
        /** In a queue, having been made to give way. */
        PREEMPTED,
        /** Inside {@code Weft.blocking}. */
        SYSCALL,
        /** Parked, in Weft or in the JDK. */
        WAITING
    }

    /** Keeps unmodifiable copies of the stacks. */
    public GoroutineInfo {
        stack = List.copyOf(stack);
        origin = List.copyOf(origin);
    }

    /** This goroutine as a dump shows it, on several lines. */
    @Override
    public String toString() {
        return Dump.format(List.of(this));
    }
}
