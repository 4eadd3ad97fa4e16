package dev.weft.test;

import dev.weft.internal.sched.WaitReason;

import org.jspecify.annotations.Nullable;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The last events of a schedule, and a fingerprint of all of them.
 *
 * <p>Invariant: only the M adds. Another thread takes a summary only when the M has long been stuck in one step.
 */
final class Steps {
    private static final int KEPT = 30;
    private static final Pattern WEFT =
            Pattern.compile(
                    "dev\\.weft\\.(Weft|(internal|chan|sched|sync|time|net)\\..*|test\\.(Simulation|Stage|Schedule))");

    private record Step(long number, @Nullable Actor actor, String words, @Nullable Object detail) {
        String describe() {
            String subject = actor == null ? "" : actor.goroutine.label().replaceAll("\\p{Cc}", "?") + " ";
            String rest = detail instanceof Throwable stack ? operation(stack) : Objects.toString(detail, "");
            return "\n\t" + number + ". " + subject + words + rest;
        }
    }

    /** The events up to one moment. */
    static final class Summary {
        private final long fingerprint;
        private final List<Step> last;

        private Summary(long fingerprint, List<Step> last) {
            this.fingerprint = fingerprint;
            this.last = last;
        }

        long fingerprint() {
            return fingerprint;
        }

        String describe() {
            return "Last steps:" + last.stream().map(Step::describe).collect(Collectors.joining());
        }
    }

    private final @Nullable Step[] ring = new Step[KEPT];
    private long count;
    private long fingerprint;

    void started(Actor actor) {
        add(actor, "starts", null);
    }

    void called(Actor actor) {
        add(actor, "calls ", actor.call != null ? actor.call : "Weft");
    }

    void waited(Actor actor, WaitReason reason) {
        add(actor, "waits in ", reason == WaitReason.NONE ? "the JDK" : reason.words());
    }

    void resumed(Actor actor) {
        add(actor, "goes on", null);
    }

    void ended(Actor actor) {
        add(actor, "ends", null);
    }

    void fired() {
        add(null, "a timer fires", null);
    }

    void advanced(long elapsedNanos) {
        add(null, "the clock moves to ", Duration.ofNanos(elapsedNanos));
    }

    Summary summary() {
        List<Step> last =
                Arrays.stream(ring)
                        .<Step>mapMulti((step, out) -> {
                            if (step != null) {
                                out.accept(step);
                            }
                        })
                        .sorted((first, second) -> Long.compare(first.number, second.number))
                        .toList();
        return new Summary(fingerprint, last);
    }

    private void add(@Nullable Actor actor, String words, @Nullable Object detail) {
        ring[(int) (count++ % KEPT)] = new Step(count, actor, words, detail);
        fingerprint = (fingerprint * 31 + words.hashCode()) * 31 + (actor == null ? 0 : actor.goroutine.id());
    }

    /** The outermost method of Weft's that the user's innermost frame is in, and that frame. */
    private static String operation(Throwable stack) {
        String method = "Weft";
        for (StackTraceElement frame : stack.getStackTrace()) {
            String module = Objects.requireNonNullElse(frame.getModuleName(), "");
            if (WEFT.matcher(frame.getClassName()).matches()) {
                method = frame.getMethodName();
            } else if (!module.startsWith("java.")) {
                return method + " at " + frame;
            }
        }
        return "Weft";
    }
}
