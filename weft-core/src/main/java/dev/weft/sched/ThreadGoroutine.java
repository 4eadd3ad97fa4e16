package dev.weft.sched;

import dev.weft.internal.sched.G;

import org.jspecify.annotations.Nullable;

import java.util.Objects;

/** The goroutine of a thread from {@link Scheduler#threadFactory}, which behaves as any thread does. */
final class ThreadGoroutine extends G {
    private final Runnable task;

    ThreadGoroutine(Runnable task) {
        this.task = Objects.requireNonNull(task, "task");
    }

    @Override
    protected void run() {
        task.run();
    }

    @Override
    protected void ended(@Nullable Throwable failure) {
        if (failure != null) {
            Thread thread = Thread.currentThread();
            thread.getUncaughtExceptionHandler().uncaughtException(thread, failure);
        }
    }
}
