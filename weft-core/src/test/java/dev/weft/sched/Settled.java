package dev.weft.sched;

import java.util.List;
import java.util.function.BooleanSupplier;

/** Waits for a scheduler to reach a state; the test's time-out bounds the wait. */
final class Settled {
    private Settled() {}

    static void until(BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            Thread.sleep(5);
        }
    }

    /** Until every goroutine has ended or parked, and no thread is still looking at one. */
    static void parked(Scheduler scheduler) throws InterruptedException {
        until(() -> {
            List<GoroutineInfo> all = scheduler.goroutines();
            Stats stats = scheduler.stats();
            return all.stream().allMatch(g -> g.state() == GoroutineInfo.State.WAITING)
                    && stats.waiting() == all.size()
                    && stats.goroutines() == all.size()
                    && stats.idleProcs() == stats.procs();
        });
    }
}
