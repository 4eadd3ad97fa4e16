package dev.weft.bench;

import org.jspecify.annotations.Nullable;

/** A contestant inside its JVM. */
public interface Runner {
    /** Returns this contestant's version of the row, or null if it lacks the construct. */
    @Nullable Workload find(Row row);

    /** Runs the workload on one of the contestant's light threads, as Go runs its main. */
    double run(Workload workload, Size size) throws Exception;
}
