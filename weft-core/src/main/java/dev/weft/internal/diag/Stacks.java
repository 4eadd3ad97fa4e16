package dev.weft.internal.diag;

import dev.weft.internal.sched.Strand;

import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** Reads stack traces as the author of a goroutine would: without the frames that every goroutine has. */
public final class Stacks {
    private static final String STRAND = Strand.class.getName();
    private static final Set<String> PARKING =
            Set.of("java.lang.VirtualThread", "java.lang.System$1", "jdk.internal.misc.VirtualThreads");
    private static final Set<String> CALLERS =
            Set.of("dev.weft.sched.Scheduler", "dev.weft.tools.launch.Program", "dev.weft.tools.launch.MainMethod");

    private Stacks() {}

    /** The frames between the scheduler's call of the goroutine and the goroutine's call into the scheduler. */
    public static List<StackTraceElement> trim(StackTraceElement[] frames) {
        int end = frames.length;
        for (int i = 1; i < frames.length; i++) {
            if (frames[i].getClassName().equals(STRAND) && frames[i].getMethodName().equals("runToEnd")) {
                end = i - 1;
            }
        }
        while (end > 0 && CALLERS.contains(frames[end - 1].getClassName())) {
            end--;
        }
        int start = 0;
        while (start < end && isMachinery(frames[start])) {
            start++;
        }
        return List.of(Arrays.copyOfRange(frames, start, end));
    }

    /** Whether a thread in this state is waiting for something other than a processor. */
    public static boolean isParked(Thread.State state) {
        return state == Thread.State.WAITING || state == Thread.State.TIMED_WAITING || state == Thread.State.BLOCKED;
    }

    /** Names a wait that is not Weft's after the outermost JDK method on top of a trimmed stack. */
    public static String jdkWait(Thread.State state, List<StackTraceElement> stack) {
        if (state == Thread.State.BLOCKED) {
            return "synchronized";
        }
        String reason = "LockSupport.park";
        for (int i = 0; i < stack.size() && isJdk(stack.get(i)); i++) {
            String type = stack.get(i).getClassName();
            reason = type.substring(type.lastIndexOf('.') + 1) + "." + stack.get(i).getMethodName();
        }
        return reason;
    }

    /** The innermost frame that is neither the JDK's nor Weft's, failing that the innermost of all. */
    static String site(List<StackTraceElement> stack) {
        return stack.stream()
                .filter(frame -> !isJdk(frame) && !isWeft(frame))
                .findFirst()
                .or(() -> stack.stream().findFirst())
                .map(StackTraceElement::toString)
                .orElse("");
    }

    /** Whether the thread is parked in one of the JDK's sockets. */
    static boolean isInJdkIo(Thread thread) {
        return Arrays.stream(thread.getStackTrace()).anyMatch(frame -> frame.getClassName().startsWith("sun.nio.ch."));
    }

    private static boolean isMachinery(StackTraceElement frame) {
        String type = frame.getClassName();
        return PARKING.contains(type)
                || type.equals("java.util.concurrent.locks.LockSupport")
                || type.startsWith("jdk.internal.vm.")
                || type.startsWith("dev.weft.internal.");
    }

    private static boolean isJdk(StackTraceElement frame) {
        String module = frame.getModuleName();
        return module != null && (module.startsWith("java.") || module.startsWith("jdk."));
    }

    private static boolean isWeft(StackTraceElement frame) {
        return frame.getClassName().matches("dev\\.weft\\.(Weft|(chan|sched|sync|time|net|internal)\\..*)");
    }
}
