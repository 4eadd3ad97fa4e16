package dev.weft.sched;

import dev.weft.internal.diag.Stacks;
import dev.weft.internal.sched.RecentFailures;

import java.util.List;

/**
 * Thrown by {@code run} and {@code call} when their goroutine provably cannot end. The message gives each stuck
 * goroutine's name, wait reason and stack, any cycle of locks, and the latest failures since the call began. The
 * goroutines stay parked until their scheduler closes.
 */
public final class DeadlockException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient List<GoroutineInfo> goroutines;

    DeadlockException(List<GoroutineInfo> goroutines, List<RecentFailures.Note> failures) {
        super(describe(goroutines, failures));
        this.goroutines = goroutines;
    }

    /** The stuck goroutines, starting with the one that was awaited. Empty after deserialisation. */
    public List<GoroutineInfo> goroutines() {
        return goroutines == null ? List.of() : goroutines;
    }

    private static String describe(List<GoroutineInfo> goroutines, List<RecentFailures.Note> failures) {
        var text = new StringBuilder("Deadlock: nothing can ever wake ");
        text.append(Dump.count(goroutines.size(), "goroutine")).append("\n\n").append(Dump.format(goroutines));
        for (RecentFailures.Note failure : failures) {
            text.append("\n\nLikely cause: ").append(failure.goroutine()).append(" failed with ");
            text.append(failure.exception());
            text.append(Dump.frames(Stacks.trim(failure.stack().toArray(StackTraceElement[]::new))));
        }
        return text.append('\n').toString();
    }
}
