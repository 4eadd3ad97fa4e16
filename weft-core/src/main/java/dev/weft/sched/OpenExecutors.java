package dev.weft.sched;

import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ExecutorService;

/**
 * The executors of one scheduler, which are shut down with it.
 *
 * <p>Invariants. The monitor guards both fields. Executors are held weakly: one that nobody can reach has nobody
 * waiting for its termination.
 */
final class OpenExecutors {
    private final Set<ExecutorService> executors = Collections.newSetFromMap(new WeakHashMap<>());
    private boolean closed;

    synchronized ExecutorService add(ExecutorService executor) {
        if (closed) {
            executor.shutdown();
        } else {
            executors.add(executor);
        }
        return executor;
    }

    synchronized void shutDown() {
        closed = true;
        executors.forEach(ExecutorService::shutdown);
        executors.clear();
    }
}
