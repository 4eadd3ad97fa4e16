package dev.weft.internal.sched;

import dev.weft.internal.jdk.Jdk;

import org.jspecify.annotations.Nullable;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Asks the JVM what an OS thread is doing. The management classes take tens of milliseconds to load, so that happens
 * off the monitor and only once a goroutine has been slow. Until then, and in a runtime image without them, a blocked M
 * is treated as a computing one.
 */
final class ThreadProbe {
    private static final AtomicBoolean WANTED = new AtomicBoolean();
    private static volatile @Nullable ThreadMXBean bean;

    private ThreadProbe() {}

    /** Whether the other methods can be called; if not and {@code load}, they soon can. */
    static boolean isLoaded(boolean load) {
        if (load && !WANTED.get() && !WANTED.getAndSet(true)) {
            Jdk.runAside(ThreadProbe::load);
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
