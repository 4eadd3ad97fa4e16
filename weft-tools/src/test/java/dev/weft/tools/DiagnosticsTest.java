package dev.weft.tools;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Weft;
import dev.weft.testkit.Child;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.nio.file.Files;
import java.nio.file.Path;

/** The launcher's deadlock report, and {@code weft dump}. */
class DiagnosticsTest {
    @TempDir Path directory;

    @Test
    void aDeadlockOnAStaticChannelIsReportedButNotWhileTheProgramGoesOn() throws Exception {
        Files.writeString(
                directory.resolve("Stuck.java"),
                """
                import static dev.weft.Weft.*;
                static final dev.weft.chan.Chan<Integer> RESULTS = chan(); record Job(Job next) {}
                void main() {
                    new HashSet<>(List.of(new Job(null), new Job(null))).toString();
                    Thread.ofVirtual().start(() -> {
                        LockSupport.parkNanos(2_000_000_000L);
                        IO.println("still served");
                    });
                    go("parser", () -> RESULTS.send(Integer.parseInt("x")));
                    RESULTS.recv();
                }
                """);
        Files.writeString(
                directory.resolve("Server.java"),
                """
                void main() throws Exception {
                    Thread.ofVirtual().start(() -> {
                        LockSupport.parkNanos(2_500_000_000L);
                        System.exit(7);
                    });
                    new CountDownLatch(1).await();
                }
                """);
        try (var stuck = weft("run", "Stuck.java").start();
                var server = weft("run", "Server.java").start()) {
            Child.Result result = stuck.await();
            assertThat(result.status()).isEqualTo(1);
            assertThat(result.lines()).containsExactly("still served");
            assertThat(result.err())
                    .contains("DeadlockException", "main #1 [chan receive", "at Stuck.main(Stuck.java:10)")
                    .containsPattern("Likely cause: parser #\\d+ failed with java.lang.NumberFormatException")
                    .doesNotContain("dev.weft.tools");
            assertThat(server.await().status()).isEqualTo(7);
        }
    }

    @Test
    void dumpReadsAProcessThatSetNoOption() throws Exception {
        Path temporary = Files.createDirectory(directory.resolve("its temp"));
        try (var target = Child.jvm(Target.class, "-Djava.io.tmpdir=" + temporary).start()) {
            target.awaitOutput("ready");
            long pid = target.process().pid();
            assertThat(weft("dump", pid).run().assertSuccess().out())
                    .contains("weft-0: procs=", "100 goroutines [chan receive", "lost #", "main #1 [Thread.sleep]");
            assertThat(weft("dump", "--leaks", pid).run().assertSuccess().out())
                    .contains("weft-0: 100 leaked goroutines")
                    .doesNotContain("main #1");
            assertThat(temporary).isEmptyDirectory();
        }
    }

    @Test
    void dumpLeavesOtherProgramsAlone() throws Exception {
        try (var other = Child.command("sleep", "60").start()) {
            Child.Result result = weft("dump", other.process().pid()).run();
            assertThat(result.status()).isEqualTo(1);
            assertThat(result.err()).contains("is not a Java process");
            assertThat(other.process().isAlive()).isTrue();
        }
    }

    static final class Target {
        public static void main(String[] args) {
            Weft.run(() -> {
                for (int i = 0; i < 100; i++) Weft.go("lost", () -> Weft.chan().recv());
                while (Weft.scheduler().stats().waiting() < 100) Thread.sleep(1);
                System.out.println("ready");
                Thread.sleep(Long.MAX_VALUE);
            });
        }
    }

    private Child weft(Object... arguments) {
        return Child.jvm(Main.class, "-XX:TieredStopAtLevel=1", "-Dweft.cache=" + directory.resolve("cache"))
                .args(arguments)
                .in(directory);
    }
}
