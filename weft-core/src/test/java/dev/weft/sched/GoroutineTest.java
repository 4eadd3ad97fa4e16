package dev.weft.sched;

import static dev.weft.Weft.*;
import static dev.weft.support.Rig.millis;

import static org.assertj.core.api.Assertions.*;

import dev.weft.support.Rig;
import dev.weft.support.Uncaught;
import dev.weft.sync.WaitGroup;

import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;

/** What a goroutine inherits, and what it must not, from its creator and from the thread that it reuses. */
class GoroutineTest {
    @Test
    void nothingLeaksFromOneGoroutineToTheNextOnAThread() {
        var local = new ThreadLocal<String>();
        var inheritable = new InheritableThreadLocal<String>();
        var threads = ConcurrentHashMap.<Thread>newKeySet();
        ClassLoader loader = new ClassLoader() {};
        Rig.runWithoutRetakes(
                1,
                () -> {
                    Thread.currentThread().setContextClassLoader(loader);
                    var all = new WaitGroup();
                    for (int i = 0; i < 1_000; i++) {
                        String expected = "value " + i;
                        boolean interrupts = i % 100 == 0;
                        inheritable.set(expected);
                        all.go(() -> {
                            Thread self = Thread.currentThread();
                            threads.add(self);
                            assertThat(local.get()).isNull();
                            assertThat(inheritable.get()).isEqualTo(expected);
                            assertThat(self.getName()).isEqualTo("goroutine");
                            assertThat(self.getContextClassLoader()).isSameAs(loader);
                            assertThat(self.getUncaughtExceptionHandler()).isSameAs(self.getThreadGroup());
                            assertThat(self.isInterrupted()).isFalse();
                            local.set("stale");
                            inheritable.set("stale");
                            self.setName("stale");
                            self.setContextClassLoader(null);
                            self.setUncaughtExceptionHandler((_, _) -> {});
                            if (interrupts) {
                                self.interrupt();
                            }
                        });
                    }
                    all.await();
                });
        assertThat(threads).hasSizeBetween(10, 500);
    }

    @Test
    void aGoroutineThatParkedTakesItsThreadWithIt() {
        var threads = ConcurrentHashMap.<Thread>newKeySet();
        Rig.run(
                1,
                () -> {
                    var all = new WaitGroup();
                    for (int i = 0; i < 200; i++) {
                        all.go(() -> {
                            threads.add(Thread.currentThread());
                            Thread.sleep(1);
                        });
                    }
                    all.await();
                });
        assertThat(threads).hasSize(200);
    }

    @Test
    void aFailureGoesToTheHandlerWithTheNameAndId() {
        try (var uncaught = new Uncaught()) {
            var failure = new IOException();
            go(
                    "loader",
                    () -> {
                        throw failure;
                    });
            assertThat(uncaught.await(failure::equals).thread()).matches("loader #\\d+");
        }
    }

    @Test
    void unchangedJdkCodeWorksInside() {
        ScopedValue<String> user = ScopedValue.newInstance();
        Rig.runWithoutRetakes(
                1,
                () -> {
                    var monitor = new Object();
                    var ready = new AtomicBoolean();
                    var waiter =
                            async(() ->
                                    ScopedValue.where(user, "ada")
                                            .call(() -> {
                                                synchronized (monitor) {
                                                    while (!ready.get()) {
                                                        monitor.wait();
                                                    }
                                                }
                                                return user.get();
                                            }));
                    Thread.sleep(2);
                    assertThat(CompletableFuture.supplyAsync(() -> 2).get()).isEqualTo(2);
                    Thread guest =
                            Thread.startVirtualThread(() -> {
                                synchronized (monitor) {
                                    sleep(millis(1));
                                    ready.set(true);
                                    monitor.notifyAll();
                                }
                            });
                    guest.join();
                    assertThat(waiter.await()).isEqualTo("ada");
                    assertThat(user.isBound()).isFalse();
                });
    }

    @Test
    void aFinishedGoroutineLeavesNothingOnTheHeap() {
        try (var scheduler = Rig.scheduler(2)) {
            var references = new ConcurrentLinkedQueue<WeakReference<Object>>();
            scheduler.run(() -> {
                var all = new WaitGroup();
                for (int i = 0; i < 2_000; i++) {
                    var captured = new Object();
                    references.add(new WeakReference<>(captured));
                    all.go(() -> {
                        references.add(new WeakReference<>(Thread.currentThread()));
                        sleep(Duration.ofNanos(captured.hashCode() % 2));
                    });
                }
                all.await();
            });
            Rig.until(() -> {
                System.gc();
                return references.stream().allMatch(reference -> reference.refersTo(null));
            });
            assertThat(scheduler.stats().goroutines()).isZero();
        }
    }
}
