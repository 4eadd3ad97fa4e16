package dev.weft.test;

import org.jspecify.annotations.Nullable;

import java.time.Duration;
import java.util.function.Supplier;

/**
 * The ways in which a schedule fails, in words. The words are made late, since that can run the user's code.
 *
 * @param repeatable whether the seed alone decides it
 */
record Fault(Supplier<String> words, @Nullable Throwable cause, boolean repeatable) {
    String describe() {
        return words.get();
    }

    static Fault thrown(String label, Throwable thrown) {
        return new Fault(() -> label + " threw " + thrown, thrown, true);
    }

    static Fault unread(String label, Throwable thrown) {
        return new Fault(() -> "nobody read the failure of " + label + ": " + thrown, thrown, true);
    }

    static Fault deadlock() {
        return plain(
                "deadlock. Every goroutine waits, and no timer is pending. (A simulation does not wait for threads"
                        + " outside it.)");
    }

    static Fault leak(int count) {
        return plain(
                "leak. The task has returned, which stops the clock, and "
                        + (count == 1 ? "1 goroutine is" : count + " goroutines are")
                        + " left behind.");
    }

    static Fault endless(long limit) {
        return plain(
                "the run passed the step limit of "
                        + limit
                        + ". It may be endless, or poll for a time that cannot come while it runs. If it is only long,"
                        + " raise the limit.");
    }

    static Fault stalled(Duration limit) {
        return escape(
                "a goroutine has kept the processor for "
                        + limit.toMillis()
                        + " ms without a Weft call. It is in an endless loop, or blocked in native code, a class"
                        + " initialiser or a monitor that is held outside, and cannot be stopped",
                null);
    }

    static Fault interrupted() {
        return new Fault(() -> "the caller was interrupted", null, false);
    }

    static Fault escape(String what, @Nullable Throwable where) {
        return new Fault(() -> "the run escaped the simulation: " + what + ".", where, false);
    }

    private static Fault plain(String words) {
        return new Fault(() -> words, null, true);
    }
}
