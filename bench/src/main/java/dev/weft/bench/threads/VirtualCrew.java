package dev.weft.bench.threads;

import dev.weft.bench.Portable;
import dev.weft.sched.Task;

import org.jspecify.annotations.Nullable;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A wait group for virtual threads, awaited once. The count holds one for each live task and one for the waiter. It is
 * lighter than a thread-per-task executor, which keeps a set of its threads.
 */
final class VirtualCrew implements Portable.Crew {
    private final AtomicInteger count = new AtomicInteger(1);
    private final CountDownLatch ended = new CountDownLatch(1);
    private volatile @Nullable Throwable failure;

    @Override
    public void go(Task task) {
        count.incrementAndGet();
        Thread.startVirtualThread(() -> {
            try {
                task.run();
            } catch (Throwable e) {
                failure = e;
            } finally {
                leave();
            }
        });
    }

    @Override
    public void await() throws InterruptedException {
        leave();
        ended.await();
        if (failure != null) {
            throw new IllegalStateException("a task failed", failure);
        }
    }

    private void leave() {
        if (count.decrementAndGet() == 0) {
            ended.countDown();
        }
    }
}
