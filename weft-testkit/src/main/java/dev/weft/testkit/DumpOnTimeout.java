package dev.weft.testkit;

import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.PreInterruptCallback;
import org.junit.jupiter.api.extension.PreInterruptContext;

import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;

/**
 * Prints every thread's stack, virtual ones included, just before JUnit interrupts a test that ran out of time. If the
 * test ignores the interrupt, ends the JVM so that the build fails rather than hangs.
 *
 * <p>JUnit finds this extension by itself. The default limit is in {@code junit-platform.properties}, and
 * {@code @Timeout} overrides it.
 */
public final class DumpOnTimeout implements PreInterruptCallback {
    private static final Duration GRACE = Duration.ofSeconds(20);

    /** Called by JUnit. */
    public DumpOnTimeout() {}

    @Override
    public void beforeThreadInterrupt(PreInterruptContext interrupt, ExtensionContext test) throws IOException {
        // JUnit closes what is in the store when the test or class that timed out has ended.
        Thread reaper = Thread.ofPlatform().daemon().name("test-reaper").start(() -> haltAfterGrace(test));
        AutoCloseable callOff = reaper::interrupt;
        test.getStore(ExtensionContext.Namespace.create(DumpOnTimeout.class)).put(reaper, callOff);

        System.err.println("Timed out: " + test.getUniqueId());
        Arrays.stream(interrupt.getThreadToInterrupt().getStackTrace())
                .takeWhile(frame -> !frame.getClassName().startsWith("org.junit.platform."))
                .forEach(frame -> System.err.println("    at " + frame));
        System.err.println(ThreadDumps.ofThisJvm());
    }

    private static void haltAfterGrace(ExtensionContext test) {
        try {
            Thread.sleep(GRACE);
        } catch (InterruptedException testEnded) {
            return;
        }
        System.err.println(test.getUniqueId() + " ignored its interrupt; ending the JVM.");
        ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
        Runtime.getRuntime().halt(1);
    }
}
