package dev.weft.internal.sched;

import dev.weft.internal.jdk.Jdk;

import org.jspecify.annotations.Nullable;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;

/**
 * Asks the JVM what an OS thread is doing. The management classes take tens of milliseconds to load, so that happens
 * off the monitor and only once a goroutine has been slow. Until then, and in a runtime image without them, a blocked M
 * is treated as a computing one.
 */
final class ThreadProbe implements Runnable {
    /** Not an atomic, whose initialiser would fail for good if memory were short. A second load does no harm. */
    private static volatile boolean wanted;

    private static volatile @Nullable ThreadMXBean bean;

    private ThreadProbe() {}

    /** Whether the other methods can be called; if not and {@code load}, they soon can. */
    static boolean isLoaded(boolean load) {
        if (load && !wanted) {
            wanted = true;
            try {
                Jdk.runAside(new ThreadProbe());
            } catch (OutOfMemoryError e) {
                wanted = false;
            }
        }
        return bean != null;
    }

    @SuppressWarnings("NullAway") // Loaded.
    static long cpuTime(Thread thread) {
        return bean.getThreadCpuTime(thread.threadId());
    }

    @SuppressWarnings("NullAway") // Loaded.
    static boolean isInNative(Thread thread) {
        ThreadInfo info = bean.getThreadInfo(thread.threadId());
        return info != null && info.isInNative();
    }

    @Override
    public void run() {
        try {
            wanted = Headroom.exists(); // The application's own use of these classes would fail for good too.
            if (wanted) {
                load();
            }
        } catch (OutOfMemoryError e) {
            wanted = false;
        }
    }

    private static void load() {
        if (ModuleLayer.boot().findModule("java.management").isPresent()) {
            ThreadMXBean loaded = ManagementFactory.getThreadMXBean();
            long self = Thread.currentThread().threadId();
            loaded.getThreadInfo(self); // Loads the rest here, not on the monitor.
            loaded.getThreadCpuTime(self);
            bean = loaded;
        }
    }
}
