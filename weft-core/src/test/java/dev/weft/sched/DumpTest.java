package dev.weft.sched;

import static dev.weft.Weft.blocking;
import static dev.weft.Weft.chan;
import static dev.weft.Weft.go;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.sun.management.HotSpotDiagnosticMXBean;

import dev.weft.chan.Chan;
import dev.weft.sched.GoroutineInfo.State;
import dev.weft.testkit.Child;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;

class DumpTest {
    @AutoClose final Scheduler scheduler = Scheduler.builder().procs(2).build();

    @Test
    void showsWhyEachGoroutineWaitsAndWhoStartedIt() throws Exception {
        scheduler.run(() -> {
            go("receiver", () -> chan().recv());
            go("latched", () -> new CountDownLatch(1).await());
            go("sleeper", () -> Thread.sleep(Duration.ofHours(1)));
        });
        Settled.parked(scheduler);
        assertThat(scheduler.goroutines())
                .map(GoroutineInfo::name, GoroutineInfo::parentId, GoroutineInfo::waitReason)
                .containsExactly(
                        tuple("receiver", 1L, "chan receive"),
                        tuple("latched", 1L, "CountDownLatch.await"),
                        tuple("sleeper", 1L, "Thread.sleep"));
        List<StackTraceElement> stack = scheduler.goroutines().getFirst().stack();
        assertThat(stack.getLast().getClassName()).isEqualTo(DumpTest.class.getName());
        assertThat(stack).noneMatch(frame -> frame.getClassName().matches("java\\..*|dev\\.weft\\.internal.*"));
    }

    @Test
    void showsRunningAndAnnouncedGoroutines() throws Exception {
        var stop = new AtomicBoolean();
        var inside = new CountDownLatch(1);
        scheduler.go(
                "native",
                () ->
                        blocking(() -> {
                            inside.countDown();
                            while (!stop.get()) Thread.onSpinWait();
                        }));
        inside.await();
        try {
            assertThat(scheduler.call(scheduler::goroutines))
                    .map(GoroutineInfo::name, GoroutineInfo::state)
                    .containsExactly(tuple("native", State.SYSCALL), tuple("main", State.RUNNING));
            assertThat(scheduler.stats().inSyscall()).isEqualTo(1);
        } finally {
            stop.set(true);
        }
    }

    @Test
    void groupsIdenticalStacks() throws Exception {
        Chan<Integer> jobs = chan();
        for (int i = 0; i < 5000; i++) scheduler.go("worker", jobs::recv);
        Settled.parked(scheduler);
        assertThat(scheduler.dump())
                .startsWith(scheduler.name() + ": procs=2 ")
                .contains("5000 goroutines [chan receive", "worker #1, worker #2", "and 4995 more")
                .satisfies(text -> assertThat(text.lines()).hasSizeLessThan(10));
    }

    @Test
    void aNameCannotBreakTheLayout() {
        assertThat(waiting(7, "a\nb\u001b[2J", 0)).hasToString("a?b?[2J #7 [Mutex.lock, 1.5 s]");
    }

    @Test
    void aChainThatLeadsIntoACycleIsNotPartOfIt() {
        var goroutines = LongStream.of(1, 2, 3).mapToObj(id -> waiting(id, "g", id == 3 ? 2 : id + 1)).toList();
        assertThat(Dump.format(goroutines))
                .endsWith("Lock cycle:\n\tg #2 waits for a lock held by g #3\n\tg #3 waits for a lock held by g #2");
        assertThat(Dump.format(goroutines.subList(0, 2))).doesNotContain("cycle");
    }

    @Test
    void theJdksThreadDumpShowsGoroutines(@TempDir Path directory) throws Exception {
        scheduler.go("seen-by-the-jdk", () -> chan().recv());
        Settled.parked(scheduler);
        Path file = directory.resolve("threads.txt");
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                .dumpThreads(file.toString(), HotSpotDiagnosticMXBean.ThreadDumpFormat.TEXT_PLAIN);
        assertThat(file).content().contains("\"seen-by-the-jdk\" virtual");
    }

    @Test
    void originsAreShownWhenSwitchedOn() throws Exception {
        assertThat(Child.jvm(Origins.class, "-Dweft.origins=true").run().assertSuccess().out())
                .containsPattern("(?s)    started\n.*DumpTest\\$Origins.main");
    }

    static final class Origins {
        public static void main(String[] args) throws InterruptedException {
            go(() -> chan().recv());
            Settled.parked(Scheduler.current());
            System.out.println(Scheduler.current().dump());
        }
    }

    private static GoroutineInfo waiting(long id, String name, long heldBy) {
        return new GoroutineInfo(
                id, 0, name, State.WAITING, "Mutex.lock", Duration.ofMillis(1500), heldBy, List.of(), List.of());
    }
}
