package dev.weft.scenarios;

import static dev.weft.Weft.*;
import static dev.weft.support.Rig.millis;

import static org.assertj.core.api.Assertions.*;

import dev.weft.chan.Chan;
import dev.weft.net.Conn;
import dev.weft.net.Listener;
import dev.weft.sched.Scheduler;
import dev.weft.support.Rig;
import dev.weft.sync.Group;
import dev.weft.sync.Promise;
import dev.weft.sync.WaitGroup;

import org.junit.jupiter.api.Test;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.Selector;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;

/** Blocked, pinned and computing goroutines, which must not stall the others. None of this code is woven. */
class BlockingTest {
    @Test
    void aTimerDoesNotWaitForTheGoroutineThatSetIt() {
        Rig.runWithoutRetakes(
                2,
                () -> {
                    for (int round = 0; round < 10; round++) {
                        var calls = new AtomicInteger();
                        var calledAt = new AtomicLong();
                        long start = System.nanoTime();
                        afterFunc(
                                millis(5),
                                () -> {
                                    calledAt.set(System.nanoTime());
                                    calls.incrementAndGet();
                                });
                        Rig.spinUntil(() -> calls.get() > 0);
                        sleep(millis(10));
                        assertThat(calls).hasValue(1);
                        assertThat(calledAt.get() - start).isGreaterThanOrEqualTo(5_000_000);
                    }
                });
    }

    @Test
    void threadsStayUnderTheCapAndRetire() {
        try (var scheduler = Scheduler.builder().procs(2).maxThreads(32).idleTimeout(millis(300)).build()) {
            var finished = new AtomicInteger();
            var peak = new AtomicInteger();
            for (int i = 0; i < 200; i++) {
                scheduler.go(() -> {
                    Rig.nativeSleep(100);
                    peak.accumulateAndGet(scheduler.stats().threads(), Math::max);
                    finished.incrementAndGet();
                });
            }
            Rig.until(() -> finished.get() == 200);
            assertThat(peak.get()).isBetween(8, 32);
            Rig.until(() -> scheduler.stats().threads() <= 4);
        }
    }

    static final Chan<Integer> ANSWER = chan();

    static final class Slow {
        static final int VALUE = ANSWER.recv();
    }

    @Test
    void goroutinesPinnedByOneClassInitialiserAllFinish() {
        Rig.run(
                2,
                () -> {
                    var readers = IntStream.range(0, 20).mapToObj(_ -> async(() -> Slow.VALUE)).toList();
                    go(() -> {
                        sleep(millis(100));
                        ANSWER.send(42);
                    });
                    assertThat(readers.stream().map(Promise::await)).hasSize(20).containsOnly(42);
                });
    }

    static final ReentrantLock APPENDER = new ReentrantLock();
    static final List<String> LINES = new ArrayList<>();

    static boolean log(String line) {
        APPENDER.lock();
        try {
            return LINES.add(line);
        } finally {
            APPENDER.unlock();
        }
    }

    static final class A {
        static final boolean LOGGED = log("a");
    }

    static final class B {
        static final boolean LOGGED = log("b");
    }

    static final class C {
        static final boolean LOGGED = log("c");
    }

    static final class D {
        static final boolean LOGGED = log("d");
    }

    @Test
    void pinnedWaitersDoNotKeepTheNextInLineFromALock() {
        Rig.run(
                2,
                () -> {
                    APPENDER.lock();
                    var loggers = new ArrayList<Promise<Boolean>>();
                    for (Callable<Boolean> logger :
                            List.<Callable<Boolean>>of(
                                    () -> log("plain"),
                                    () -> A.LOGGED,
                                    () -> B.LOGGED,
                                    () -> C.LOGGED,
                                    () -> D.LOGGED)) {
                        loggers.add(async(logger));
                        Rig.until(() -> APPENDER.getQueueLength() == loggers.size());
                    }
                    APPENDER.unlock();
                    loggers.forEach(Promise::await);
                });
        assertThat(LINES).containsExactly("plain", "a", "b", "c", "d");
    }

    @Test
    void aLoaderThatSleepsInAConcurrentMapHoldsNoCarrier() {
        var loads = new AtomicInteger();
        // One thread: a single pinned wait would leave none for the loader to wake on.
        try (var scheduler = Scheduler.builder().procs(2).maxThreads(1).build()) {
            scheduler.run(() -> {
                var cache = new ConcurrentHashMap<Integer, Integer>();
                var all = new WaitGroup();
                for (int i = 0; i < 1_000; i++) {
                    int key = i % 10;
                    all.go(() -> {
                        int value =
                                cache.computeIfAbsent(
                                        key,
                                        _ -> {
                                            loads.incrementAndGet();
                                            sleep(millis(200));
                                            return -key;
                                        });
                        assertThat(value).isEqualTo(-key);
                        assertThat(scheduler()).isSameAs(scheduler);
                    });
                }
                all.await();
            });
        }
        assertThat(loads).hasValue(10);
    }

    @Test
    void unannouncedSelectorsAndNativeCallsDoNotStallTheRest() {
        Rig.run(
                2,
                () -> {
                    var released = new AtomicBoolean();
                    var blocked = new CountDownLatch(8);
                    var all = new WaitGroup();
                    try (var selectors = Group.open()) {
                        for (int i = 0; i < 4; i++) {
                            selectors.go(() -> {
                                try (var selector = Selector.open()) {
                                    blocked.countDown();
                                    selector.select();
                                    assertThat(released).isTrue();
                                }
                            });
                            all.go(() -> {
                                blocked.countDown();
                                while (!released.get()) { // No checkpoint, so this never leaves its OS thread.
                                    Rig.nativeSleep(100);
                                }
                            });
                        }
                        blocked.await();
                        for (int i = 0; i < 50; i++) {
                            sleep(millis(10));
                        }
                        var loopback = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
                        try (var listener = Listener.listen(loopback);
                                var client = Conn.dial(listener.address());
                                var server = listener.accept()) {
                            go(() -> server.out().write(server.in().read()));
                            client.out().write(9);
                            assertThat(client.in().read()).isEqualTo(9);
                        }
                        released.set(true);
                        selectors.cancel();
                    }
                    all.await();
                });
    }

    @Test
    void spinnersWithNoCheckpointDoNotStopASleeper() {
        Rig.run(
                2,
                () -> {
                    var stop = new AtomicBoolean();
                    var spinning = new CountDownLatch(4);
                    var all = new WaitGroup();
                    for (int i = 0; i < 4; i++) {
                        all.go(() -> {
                            spinning.countDown();
                            Rig.spinUntil(stop::get);
                        });
                    }
                    spinning.await();
                    for (int i = 0; i < 20; i++) {
                        sleep(millis(10));
                    }
                    stop.set(true);
                    all.await();
                    assertThat(scheduler().stats().handoffs()).isGreaterThanOrEqualTo(3);
                });
    }
}
