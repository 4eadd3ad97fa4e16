package dev.weft.test;

import static dev.weft.Weft.*;
import static dev.weft.test.Virtual.*;

import static org.assertj.core.api.Assertions.*;

import dev.weft.chan.Chan;
import dev.weft.net.Listener;
import dev.weft.sched.Task;
import dev.weft.sync.WaitGroup;

import org.junit.jupiter.api.Test;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;

class EscapeTest {
    @Test
    void aRealSleepIsNamed() {
        assertThat(failureOf(() -> Thread.sleep(Duration.ofHours(1))))
                .hasMessageContainingAll("main #1 waits on the real clock", "EscapeTest.java:");
        for (int i = 0; i < 50; i++) { // The time-out may come before, while or after the goroutine parks.
            assertThat(failureOf(() -> Thread.sleep(Duration.ofNanos(1)))).hasMessageContaining("real clock");
        }
    }

    @Test
    void aTimedWaitOfTheJdkIsNamedOnlyIfItNeedsItsTimeOut() {
        assertThat(failureOf(() -> new CountDownLatch(1).await(1, TimeUnit.HOURS))).hasMessageContaining("real clock");
        Simulation.explore(
                20,
                () -> {
                    var latch = new CountDownLatch(1);
                    afterFunc(SECOND, latch::countDown);
                    assertThat(latch.await(1, TimeUnit.HOURS)).isTrue();
                });
    }

    @Test
    void aSocketOfTheJdkIsNamed() throws Exception {
        try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertThat(failureOf(server::accept)).hasMessageContaining("main #1 waits for a socket");
        }
    }

    @Test
    void aSocketOfWeftsIsNamed() {
        var error =
                failureOf(() -> {
                    try (var listener = Listener.listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))) {
                        listener.accept();
                    }
                });
        assertThat(error).hasMessageContaining("main #1 waits for a socket");
    }

    @Test
    void aNewThreadIsNamedWithTheLineThatMadeIt() {
        for (Thread.Builder builder : List.of(Thread.ofPlatform(), Thread.ofVirtual())) {
            var error = failureOf(() -> builder.start(() -> {}));
            assertThat(error).hasMessageContaining("made a thread of its own");
            assertThat(error.getCause()).hasStackTraceContaining("EscapeTest.java:");
        }
        assertThat(failureOf(() -> Thread.ofVirtual().inheritInheritableThreadLocals(false).start(() -> {})))
                .hasMessageContaining("made a thread of its own");
    }

    @Test
    void aForeignThreadThatWakesAGoroutineIsNamed() throws Exception {
        try (var pool = Executors.newSingleThreadExecutor(Thread.ofPlatform().name("outsider").factory())) {
            pool.submit(() -> {}).get();
            var error =
                    failureOf(() -> {
                        Chan<Integer> values = chan();
                        go(values::recv);
                        Simulation.awaitIdle();
                        var sent = CompletableFuture.runAsync(() -> values.send(1), pool);
                        while (!sent.isDone()) {
                            Thread.onSpinWait();
                        }
                    });
            assertThat(error).hasMessageContaining("the foreign thread \"outsider\" woke");
        }
    }

    @Test
    void aLoopWithNoWeftCallIsNamed() {
        var released = new AtomicBoolean();
        try {
            assertThatThrownBy(() ->
                            Simulation.run(
                                    1,
                                    Limits.DEFAULT.withStall(Duration.ofMillis(500)),
                                    () -> {
                                        while (!released.get() && !Thread.currentThread().isInterrupted()) {
                                            Thread.onSpinWait();
                                        }
                                    }))
                    .isInstanceOf(SimulationError.class)
                    .hasMessageContainingAll("500 ms without a Weft call", "main #1 [running]", "EscapeTest.java:");
        } finally {
            released.set(true);
        }
    }

    @Test
    void aStallDoesNotHideTheEscapeBeforeIt() {
        assertThatThrownBy(() ->
                        Simulation.run(
                                1,
                                Limits.DEFAULT.withStall(Duration.ofMillis(500)),
                                () -> {
                                    Thread.ofPlatform().unstarted(() -> {});
                                    while (!Thread.currentThread().isInterrupted()) {
                                        Thread.onSpinWait();
                                    }
                                }))
                .hasMessageContaining("made a thread of its own");
    }

    @Test
    void aMonitorHeldOutsideChangesNothing() throws Exception {
        var shared = new Object();
        List<String> undisturbed = visits(shared);
        var over = new AtomicBoolean();
        var rival =
                Thread.ofPlatform()
                        .start(() -> {
                            while (!over.get()) {
                                synchronized (shared) {
                                    sleep(Duration.ofNanos(100_000));
                                }
                                sleep(Duration.ofNanos(1));
                            }
                        });
        try {
            assertThat(visits(shared)).isEqualTo(undisturbed);
        } finally {
            over.set(true);
            rival.join();
        }
    }

    @Test
    void aMonitorHeldOutsideIsWaitedForWhileAnotherIsHeldInside() throws Exception {
        whileHeldOutside((shared, release) -> {
            var own = new Object();
            Chan<Integer> done = chan();
            go(() -> {
                synchronized (own) {
                    done.recv();
                }
            });
            Simulation.awaitIdle();
            release.run();
            synchronized (shared) {
                done.send(1);
            }
        });
    }

    @Test
    void aMonitorHeldOutsideIsWaitedForJustAfterOneHeldInside() throws Exception {
        whileHeldOutside((shared, release) -> {
            var own = new Object();
            var group = new WaitGroup();
            synchronized (own) {
                group.go(() -> {
                    synchronized (own) {
                        release.run();
                        synchronized (shared) {
                            assertThat(elapsed()).isZero();
                        }
                    }
                });
                Simulation.awaitIdle();
            }
            group.await();
        });
    }

    @Test
    void aGoroutineDroppedAtAMonitorHeldOutsideKeepsNobodyOut() throws Exception {
        var shared = new Object();
        var dropped = new CompletableFuture<Thread>();
        var reported = new CompletableFuture<Throwable>();
        var others = new ArrayList<Thread>();
        Runnable visit =
                () -> {
                    synchronized (shared) {
                        shared.notifyAll();
                    }
                };
        synchronized (shared) {
            others.add(blocked(visit)); // One on each side, whichever way the JVM queues them.
            Task task =
                    () -> {
                        go(() -> {
                            Thread.currentThread()
                                    .setUncaughtExceptionHandler((_, thrown) -> reported.complete(thrown));
                            try {
                                chan().recv();
                            } finally {
                                visit.run();
                                dropped.complete(Thread.currentThread());
                            }
                        });
                    };
            assertThat(failureOf(task)).hasMessageContaining("left behind");
            others.add(blocked(visit));
        }
        for (Thread other : others) {
            other.join();
        }
        dropped.get().join();
        assertThat(reported).as("obeying the interrupt is no failure").isNotDone();
    }

    private static Thread blocked(Runnable visit) throws InterruptedException {
        Thread thread = Thread.ofPlatform().daemon().start(visit);
        while (thread.getState() != Thread.State.BLOCKED) {
            Thread.sleep(1);
        }
        return thread;
    }

    /** Runs the task while a thread holds a monitor, which it leaves a good while after the task says so. */
    private static void whileHeldOutside(BiConsumer<Object, Runnable> task) throws InterruptedException {
        var shared = new Object();
        var held = new CountDownLatch(1);
        var released = new CountDownLatch(1);
        var rival =
                Thread.ofPlatform()
                        .start(() -> {
                            synchronized (shared) {
                                held.countDown();
                                assertThatNoException().isThrownBy(released::await);
                                sleep(Duration.ofMillis(200));
                            }
                        });
        held.await();
        try {
            Simulation.run(1, () -> task.accept(shared, released::countDown));
        } finally {
            released.countDown();
            rival.join();
        }
    }

    private static List<String> visits(Object shared) {
        var visits = new ArrayList<String>();
        Simulation.explore(
                50,
                () -> {
                    var group = new WaitGroup();
                    for (String name : List.of("a", "b", "c")) {
                        group.go(() -> {
                            synchronized (shared) {
                                visits.add(name + elapsed());
                            }
                        });
                    }
                    sleep(SECOND);
                    group.await();
                });
        return visits;
    }
}
