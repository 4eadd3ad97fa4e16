package dev.weft.internal.sched;

import org.jspecify.annotations.Nullable;

import java.time.Instant;
import java.util.function.Consumer;

/**
 * Replaces the clock and the choices of a scheduler with one P and one M; {@link Controls} is its way back in.
 *
 * <p>Under a director the monitor neither preempts, retakes nor fires timers, each goroutine has a strand of its own,
 * and a thread lock reserves nothing. Methods are called on the M, one at a time, unless they say otherwise.
 */
public interface Director {
    /** The director of the caller's scheduler, if it has one. */
    static @Nullable Director current() {
        M m = M.current();
        return m == null ? null : m.engine.director;
    }

    /** Any thread: virtual monotonic time; positive. */
    long nanoTime();

    /** Any thread: virtual wall-clock time. */
    Instant now();

    /** A number below {@code bound}: which ready case a select takes. */
    int choose(int bound);

    /** Called by the running work at the start of each operation. If true it yields, unless it is pinned. */
    boolean shouldYield(@Nullable Work running);

    /** Picks what runs next. It is on the M's own stack, and so may block. Null lets the M sleep. */
    @Nullable Work next(M m);

    /** Any thread: shows the runnable work that the director has taken out of the queues. */
    default void forEachHeld(Consumer<Work> action) {}

    /** On a foreign thread, perhaps pinned: whether it takes work that the thread would queue. Must not block. */
    default boolean takesIntrusion(Work work) {
        return false;
    }

    /** Whether it takes a failure in place of the uncaught-exception handler. */
    default boolean takesUncaught(String label, Throwable thrown) {
        return false;
    }

    /** Whether it watches, in place of the collector, that somebody reads a failure. */
    default boolean takesWatch(String label, Failure failure) {
        return false;
    }
}
