package dev.weft.sched.impl;

import dev.weft.internal.sched.G;
import dev.weft.sched.Task;

import org.jspecify.annotations.Nullable;

import java.util.Objects;

/** A goroutine that nobody waits for. */
public final class TaskGoroutine extends G {
    private final Task task;

    /** Inherits from the caller. */
    public TaskGoroutine(@Nullable String name, Task task) {
        super(name);
        this.task = Objects.requireNonNull(task, "task");
    }

    @Override
    protected void run() throws Exception {
        task.run();
    }
}
