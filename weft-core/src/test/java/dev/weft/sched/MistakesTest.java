package dev.weft.sched;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.weft.sched.Mistakes.Mistake;

import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

class MistakesTest {
    private interface Check {
        void run(Scheduler scheduler, Mistake mistake) throws Exception;
    }

    @TestFactory
    List<DynamicTest> deadlocksAreReported() {
        return together(
                Mistakes.DEADLOCKS,
                (scheduler, mistake) -> {
                    var deadlock =
                            catchThrowableOfType(
                                    DeadlockException.class, () -> scheduler.run(() -> mistake.program().run(false)));
                    assertThat(deadlock.goroutines())
                            .map(GoroutineInfo::waitReason)
                            .containsExactlyInAnyOrderElementsOf(mistake.stuck());
                    assertThat(deadlock.goroutines().getFirst().name()).isEqualTo("main");
                    assertThat(deadlock)
                            .hasMessageContaining("main #1 [" + mistake.stuck().getFirst())
                            .hasMessageContaining("Mistakes.java:");
                });
    }

    @TestFactory
    List<DynamicTest> leaksAreListed() {
        return together(
                Mistakes.LEAKS,
                (scheduler, mistake) -> {
                    scheduler.run(() -> mistake.program().run(false));
                    Settled.parked(scheduler);
                    assertThat(scheduler.leaks())
                            .map(GoroutineInfo::waitReason)
                            .containsExactlyInAnyOrderElementsOf(mistake.stuck());
                });
    }

    @TestFactory
    List<DynamicTest> correctTwinsRaiseNoAlarm() {
        var all = Stream.concat(Mistakes.DEADLOCKS.stream(), Mistakes.LEAKS.stream()).toList();
        return together(
                all,
                (scheduler, mistake) -> {
                    scheduler.run(() -> mistake.program().run(true));
                    do {
                        assertThat(scheduler.leaks()).isEmpty();
                    } while (scheduler.stats().goroutines() > 0);
                });
    }

    /** Starts all at once, since each deadlock takes a second of silence. */
    private static List<DynamicTest> together(List<Mistake> mistakes, Check check) {
        return mistakes.stream()
                .map(mistake -> {
                    var task =
                            new FutureTask<>(() -> {
                                try (var scheduler = Scheduler.builder().procs(2).build()) {
                                    check.run(scheduler, mistake);
                                }
                                return true;
                            });
                    Thread.ofPlatform().daemon().start(task);
                    return dynamicTest(mistake.name(), () -> task.get(50, TimeUnit.SECONDS));
                })
                .toList();
    }
}
