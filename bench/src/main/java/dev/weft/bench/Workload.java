package dev.weft.bench;

/** One run of a row. It checks its own result and returns the row's figure. */
@FunctionalInterface
public interface Workload {
    double run(Size size) throws Exception;

    /** Turns work that returns its count of operations into nanoseconds an operation. */
    static Workload timed(Workload work) {
        return size -> {
            long start = System.nanoTime();
            double operations = work.run(size);
            return (System.nanoTime() - start) / operations;
        };
    }
}
