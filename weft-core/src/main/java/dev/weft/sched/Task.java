package dev.weft.sched;

/** The body of a goroutine. It may throw anything. */
@FunctionalInterface
public interface Task {
    /** Does the work. */
    void run() throws Exception;
}
