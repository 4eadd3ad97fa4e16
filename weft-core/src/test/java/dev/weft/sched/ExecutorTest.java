package dev.weft.sched;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.weft.Weft;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** {@link Scheduler#executor} and {@link Scheduler#threadFactory}. */
class ExecutorTest {
    private final Scheduler scheduler = Scheduler.builder().procs(2).build();
    private final ExecutorService executor = scheduler.executor();

    @AfterEach
    void close() {
        scheduler.close();
    }

    @Test
    void eachTaskIsAGoroutineOnAThreadOfItsOwn() throws Exception {
        var threads = new HashSet<Thread>();
        for (int i = 0; i < 200; i++) {
            assertThat(executor.submit(Weft::scheduler).get()).isSameAs(scheduler);
            threads.add(executor.submit(Thread::currentThread).get());
        }
        assertThat(threads).hasSize(200).allMatch(Thread::isVirtual);
    }

    @Test
    void aFailureGoesToTheFuture() {
        var failure = new IOException("disk");
        assertThatThrownBy(executor.submit(failing(failure))::get)
                .isInstanceOf(ExecutionException.class)
                .hasCause(failure);
    }

    @Test
    void shutdownLetsTasksFinishAndLeavesTheSchedulerAlone() throws Exception {
        var task = new Blocked();
        Future<String> result = executor.submit(task);
        executor.shutdown();
        assertThatThrownBy(() -> executor.execute(() -> {})).isInstanceOf(RejectedExecutionException.class);
        assertThat(executor.isShutdown()).isTrue();
        assertThat(executor.awaitTermination(20, MILLISECONDS)).isFalse();

        task.release.countDown();
        assertThat(executor.awaitTermination(30, SECONDS)).isTrue();
        assertThat(result.resultNow()).isEqualTo("released");
        assertThat(scheduler.executor().submit(() -> 7).get()).isEqualTo(7);
    }

    @Test
    void shutdownNowInterruptsOnlyItsOwnTasks() throws Exception {
        var own = new Blocked();
        var other = new Blocked();
        Future<String> ownResult = executor.submit(own);
        Future<String> otherResult = scheduler.executor().submit(other);
        own.started.await();
        other.started.await();

        assertThat(executor.shutdownNow()).isEmpty();
        assertThat(executor.awaitTermination(30, SECONDS)).isTrue();
        assertThat(ownResult.exceptionNow()).isInstanceOf(InterruptedException.class);
        other.release.countDown();
        assertThat(otherResult.get()).isEqualTo("released");
    }

    @Test
    void cancelInterruptsAWaitInWeftOnlyIfAskedTo() throws Exception {
        var spared = new Blocked();
        Future<String> notInterrupted = executor.submit(spared);
        spared.started.await();
        assertThat(notInterrupted.cancel(false)).isTrue();

        var started = new CountDownLatch(1);
        var thrown = new CompletableFuture<Throwable>();
        Future<?> receiving =
                executor.submit(() -> {
                    started.countDown();
                    try {
                        Weft.chan().recv();
                    } catch (RuntimeException e) {
                        thrown.complete(e);
                    }
                });
        started.await();
        assertThat(receiving.cancel(true)).isTrue();
        assertThat(thrown.get()).isInstanceOf(CancellationException.class);

        spared.release.countDown();
        executor.close();
        assertThat(spared.interrupted.getCount()).isOne();
    }

    @Test
    void invokeAllKeepsTheOrderAndCancelsWhatOverruns() throws Exception {
        List<Callable<Integer>> tasks = IntStream.range(0, 500).<Callable<Integer>>mapToObj(i -> () -> i).toList();
        assertThat(scheduler.call(() -> executor.invokeAll(tasks)).stream().map(Future::resultNow))
                .containsExactlyElementsOf(IntStream.range(0, 500).boxed().toList());

        assertThat(executor.invokeAll(List.of(new Blocked()), 20, MILLISECONDS).getFirst()).isCancelled();
        executor.close();
    }

    @Test
    void invokeAnyTakesASuccessAndInterruptsTheRest() throws Exception {
        var loser = new Blocked();
        Callable<String> winner =
                () -> {
                    loser.started.await();
                    return "won";
                };
        assertThat(executor.invokeAny(List.of(failing(new IOException()), loser, winner))).isEqualTo("won");
        loser.interrupted.await();

        assertThatThrownBy(() -> executor.invokeAny(List.of(failing(new IOException()))))
                .isInstanceOf(ExecutionException.class);
        assertThatThrownBy(() -> executor.invokeAny(List.of(new Blocked()), 20, MILLISECONDS))
                .isInstanceOf(TimeoutException.class);
    }

    @Test
    void closingTheSchedulerInterruptsTasksAndTerminatesItsExecutors() throws Exception {
        var task = new Blocked();
        Future<String> result = executor.submit(task);
        task.started.await();
        scheduler.close();

        assertThat(executor.awaitTermination(30, SECONDS)).isTrue();
        assertThat(result.exceptionNow()).isInstanceOf(InterruptedException.class);
        assertThatThrownBy(() -> executor.submit(() -> 1)).isInstanceOf(RejectedExecutionException.class);
        assertThat(scheduler.executor().isTerminated()).isTrue();
    }

    @Test
    void closingTheDefaultSchedulerLeavesItsExecutorsRunning() throws Exception {
        try (ExecutorService shared = Weft.scheduler().executor()) {
            Weft.scheduler().close();
            assertThat(shared.submit(() -> 7).get()).isEqualTo(7);
        }
    }

    @Test
    void aTaskSubmittedDuringCloseIsRefusedOrRuns() throws Exception {
        for (int round = 0; round < 20; round++) {
            Scheduler closing = Scheduler.builder().procs(2).build();
            ExecutorService racing = closing.executor();
            var ran = new Semaphore(0);
            var accepted = new AtomicInteger();
            Thread submitter =
                    Thread.ofPlatform()
                            .start(() -> {
                                try {
                                    while (true) {
                                        racing.execute(ran::release);
                                        accepted.incrementAndGet();
                                    }
                                } catch (RejectedExecutionException expected) {
                                    // The end of the round.
                                }
                            });
            ran.acquire();
            closing.close();
            submitter.join();
            assertThat(racing.awaitTermination(30, SECONDS)).isTrue();
            assertThat(ran.availablePermits() + 1).isEqualTo(accepted.get());
        }
    }

    @Test
    void aThreadFromTheFactoryIsAnOrdinaryThread() throws Exception {
        var inherited = new InheritableThreadLocal<String>();
        inherited.set("from the creator");
        var seen = new ArrayList<Object>();
        var failure = new IllegalStateException();
        Thread thread =
                scheduler
                        .threadFactory()
                        .newThread(() -> {
                            seen.addAll(List.of(Weft.scheduler(), Thread.currentThread().getName(), inherited.get()));
                            seen.add(Thread.interrupted());
                            throw failure;
                        });
        inherited.remove();
        thread.setName("renamed");
        thread.setUncaughtExceptionHandler((failed, thrown) -> seen.addAll(List.of(failed, thrown)));
        thread.interrupt();
        assertThat(thread.getState()).isEqualTo(Thread.State.NEW);
        assertThat(scheduler.stats().goroutines()).isZero();

        thread.start();
        thread.join();
        assertThat(seen).containsExactly(scheduler, "renamed", "from the creator", true, thread, failure);
        assertThat(scheduler.stats().goroutines()).isZero();
        assertThatThrownBy(thread::start).isInstanceOf(IllegalThreadStateException.class);
        assertThatNullPointerException()
                .isThrownBy(() -> scheduler.threadFactory().newThread(null))
                .withMessage("task");
    }

    @Test
    void theJdksPoolsRunOnTheFactory() throws Exception {
        try (var pool = Executors.newScheduledThreadPool(2, scheduler.threadFactory())) {
            assertThat(pool.schedule(Weft::scheduler, 5, MILLISECONDS).get()).isSameAs(scheduler);
        }
    }

    @Test
    void afterCloseAThreadIsRefusedAtItsStartAndJoiningItReturns() throws Exception {
        var ran = new AtomicInteger();
        Thread before = scheduler.threadFactory().newThread(ran::incrementAndGet);
        scheduler.close();
        for (Thread thread : List.of(before, scheduler.threadFactory().newThread(ran::incrementAndGet))) {
            assertThatThrownBy(thread::start).isInstanceOf(RejectedExecutionException.class);
            thread.join();
        }
        assertThat(ran).hasValue(0);
    }

    private static Callable<String> failing(Exception failure) {
        return () -> {
            throw failure;
        };
    }

    private static final class Blocked implements Callable<String> {
        final CountDownLatch started = new CountDownLatch(1);
        final CountDownLatch release = new CountDownLatch(1);
        final CountDownLatch interrupted = new CountDownLatch(1);

        @Override
        public String call() throws InterruptedException {
            started.countDown();
            try {
                release.await();
                return "released";
            } catch (InterruptedException e) {
                interrupted.countDown();
                throw e;
            }
        }
    }
}
