package dev.weft.sched;

import static dev.weft.Weft.chan;
import static dev.weft.Weft.go;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.weft.Weft;
import dev.weft.chan.Chan;
import dev.weft.net.Conn;
import dev.weft.net.Listener;
import dev.weft.sync.WaitGroup;
import dev.weft.testkit.Child;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;

class DeadlockTest {
    private static final InetSocketAddress LOOPBACK = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    @AutoClose final Scheduler scheduler = Scheduler.builder().procs(2).build();

    @Test
    void havingUsedTheNetworkDoesNotHideADeadlock() {
        var received = new AtomicInteger();
        var deadlock =
                catchThrowableOfType(
                        DeadlockException.class,
                        () ->
                                scheduler.run(() -> {
                                    try (var listener = Listener.listen(LOOPBACK);
                                            var client = Conn.dial(listener.address());
                                            var server = listener.accept()) {
                                        client.out().write(7);
                                        server.out().write(server.in().read());
                                        assertThat(client.in().read()).isEqualTo(7);
                                    }
                                    Chan<Integer> values = chan();
                                    for (int i = 0; i < 10; i++) go(() -> values.send(1));
                                    for (int i = 0; i < 11; i++) received.addAndGet(values.recv());
                                }));
        assertThat(received).hasValue(10);
        assertThat(deadlock.goroutines())
                .singleElement()
                .satisfies(main -> {
                    assertThat(main.name()).isEqualTo("main");
                    assertThat(main.waitReason()).isEqualTo("chan receive");
                    assertThat(main.waited()).isGreaterThan(Duration.ofMillis(500));
                });
    }

    @Test
    void namesTheLockCycleAndLeavesEarlierReportsOut() {
        assertThatThrownBy(() -> scheduler.run(() -> Mistakes.lockOrder(false)))
                .hasMessageContaining("Lock cycle:")
                .hasMessageFindingMatch("main #1 waits for a lock held by other #\\d+")
                .hasMessageFindingMatch("other #\\d+ waits for a lock held by main #1");

        assertThatThrownBy(() ->
                        scheduler.run(() -> {
                            Chan<Integer> results = chan();
                            go(() -> {
                                Thread.currentThread().setUncaughtExceptionHandler((_, _) -> {});
                                throw new Carrying(results);
                            });
                            results.recv();
                        }))
                .hasMessageContaining("wake 1 goroutine\n")
                .hasMessageFindingMatch(
                        "Likely cause: goroutine #\\d+ failed with .*Carrying: no results\n\tat .*DeadlockTest");
    }

    /** An exception that reaches the channel, and so would hide the deadlock if the scheduler kept it. */
    private static final class Carrying extends RuntimeException {
        final transient Chan<Integer> channel;

        Carrying(Chan<Integer> channel) {
            super("no results");
            this.channel = channel;
        }
    }

    @Test
    void anInnerRunGetsTheExceptionAndTheOuterGoesOn() {
        String caught =
                scheduler.call(() -> {
                    try {
                        Weft.run(() -> chan().recv());
                        return "nothing";
                    } catch (DeadlockException e) {
                        return e.goroutines().size() + " stuck";
                    }
                });
        assertThat(caught).isEqualTo("1 stuck");
    }

    @Test
    void aLatchThatAPlainThreadWillReleaseIsNoDeadlock() throws Exception {
        var finished = new AtomicInteger();
        var leaks =
                new FutureTask<>(() -> {
                    Thread.sleep(3000);
                    return scheduler.leaks();
                });
        scheduler.run(() -> {
            var latch = new CountDownLatch(1);
            Thread.ofPlatform()
                    .start(() -> {
                        leaks.run();
                        latch.countDown();
                    });
            var group = new WaitGroup();
            for (int i = 0; i < 1000; i++) {
                group.go(() -> {
                    latch.await();
                    finished.incrementAndGet();
                });
            }
            group.await();
        });
        assertThat(finished).hasValue(1000);
        assertThat(leaks.get()).isEmpty();
    }

    @Test
    void aDeadlockIsFoundAfterASilenceThatNeededNoLook() {
        assertThatThrownBy(() ->
                        scheduler.run(() -> {
                            Weft.sleep(Duration.ofSeconds(2));
                            chan().recv();
                        }))
                .isInstanceOf(DeadlockException.class);
    }

    @Test
    void theWatchdogLooksOnlyOnceInEachShortestSilence() {
        scheduler.run(() -> {
            Weft.sleep(Duration.ofMillis(500)); // Until this run is watched, an earlier one's thread may still end.
            Settled.until(() -> watchdog().isPresent());
            long id = watchdog().orElseThrow().threadId();
            long start = System.nanoTime();
            long before = ManagementFactory.getThreadMXBean().getThreadInfo(id).getWaitedCount();
            Weft.sleep(Duration.ofMillis(1500));
            long naps = ManagementFactory.getThreadMXBean().getThreadInfo(id).getWaitedCount() - before;
            assertThat(naps).isLessThanOrEqualTo((System.nanoTime() - start) / 750_000_000 + 2);
        });
    }

    private static Optional<Thread> watchdog() {
        return Thread.getAllStackTraces().keySet().stream().filter(t -> t.getName().equals("weft-watchdog")).findAny();
    }

    @Test
    void idleServersAreNotCollectedOverAndOver() throws Exception {
        assertThat(
                        Child.jvm(IdleServers.class, "-XX:+UseSerialGC", "-Xmn200m", "-Xmx400m")
                                .run()
                                .assertSuccess()
                                .lines())
                .satisfiesExactly(
                        sockets -> assertThat(sockets).isEqualTo("0"),
                        fedByAThread -> assertThat(Integer.parseInt(fedByAThread)).isBetween(1, 2));
    }

    static final class IdleServers {
        private static final Chan<Integer> REQUESTS = chan();

        public static void main(String[] args) throws Exception {
            serve(() -> {
                go(Listener.listen(LOOPBACK)::accept);
                chan().recv();
            });
            serve(() -> {
                go(new ServerSocket(0, 1, LOOPBACK.getAddress())::accept);
                chan().recv();
            });
            Thread.sleep(2000);
            System.out.println(collections());
            serve(() -> REQUESTS.forEach(_ -> {}));
            for (int i = 0; i < 3; i++) {
                Settled.until(() -> collections() > 0);
                REQUESTS.send(i);
                Thread.sleep(1300);
            }
            System.out.println(collections());
        }

        private static void serve(Task server) {
            Thread.ofPlatform().daemon().start(() -> Scheduler.builder().build().run(server));
        }

        private static long collections() {
            List<GarbageCollectorMXBean> collectors = ManagementFactory.getGarbageCollectorMXBeans();
            return collectors.stream().mapToLong(GarbageCollectorMXBean::getCollectionCount).sum();
        }
    }
}
