package dev.weft.internal.sched;

import static dev.weft.Weft.lockThread;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.support.Rig;

import org.junit.jupiter.api.Test;

import java.util.concurrent.CompletableFuture;

class ShutdownTest {
    @Test
    void closeWaitsForAThreadThatHasLeftTheSchedulerButNotEnded() throws Exception {
        var scheduler = Rig.scheduler(1);
        var carrier = new CompletableFuture<M>();
        var end = new CompletableFuture<Void>();
        scheduler.go(() -> {
            var _ = lockThread(); // Never closed, so the M ends with the goroutine.
            carrier.complete(M.current());
            end.join();
        });
        M m = carrier.get();
        long start;
        synchronized (m) { // A thread needs its own monitor to end.
            end.complete(null);
            Rig.until(() -> !m.engine.threads.snapshot().contains(m));
            start = System.nanoTime();
            scheduler.close();
        }
        assertThat(System.nanoTime() - start).as("close waits out its patience").isGreaterThanOrEqualTo(1_000_000_000);
    }
}
