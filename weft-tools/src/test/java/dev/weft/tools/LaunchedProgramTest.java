package dev.weft.tools;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.testkit.Child;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

import java.nio.file.Files;
import java.nio.file.Path;

/** How a launched program is preempted, and when it ends. */
@Timeout(300)
class LaunchedProgramTest {
    @TempDir Path directory;

    /** With one OS thread allowed, the monitor cannot help: only the woven check can. */
    @Test
    void aLoopThatOnlyComputesGivesWay() throws Exception {
        assertThat(
                        run("""
                        import dev.weft.Weft;
                        import dev.weft.sched.Scheduler;

                        volatile boolean stop;

                        void main() {
                            try (var scheduler = Scheduler.builder().procs(1).maxThreads(1).build()) {
                                scheduler.run(() -> {
                                    Weft.afterFunc(Duration.ofMillis(50), () -> stop = true);
                                    while (!stop) {}
                                });
                                IO.println("preempted: " + (scheduler.stats().preemptions() > 0));
                            }
                        }
                        """)
                                .lines())
                .containsExactly("preempted: true");
    }

    @Test
    void theProgramEndsWhenMainDoesAndItsShutdownHooksRun() throws Exception {
        assertThat(
                        run("""
                        void main() {
                            Runtime.getRuntime().addShutdownHook(new Thread(() -> IO.println("hook")));
                            dev.weft.Weft.go(() -> Thread.sleep(Duration.ofHours(1)));
                            Thread.ofPlatform().daemon(false).start(new Semaphore(0)::acquireUninterruptibly);
                            IO.print("main, ");
                        }
                        """)
                                .lines())
                .containsExactly("main, hook");
    }

    private Child.Result run(String program) throws Exception {
        return Checkout.shared()
                .weft("run", Files.writeString(directory.resolve("Program.java"), program))
                .env("JDK_JAVA_OPTIONS", "-XX:TieredStopAtLevel=4") // Whatever this JDK's default, C2 gets the loop.
                .run()
                .assertSuccess();
    }
}
