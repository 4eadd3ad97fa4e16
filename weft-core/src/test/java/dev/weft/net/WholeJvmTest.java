package dev.weft.net;

import static dev.weft.Weft.async;
import static dev.weft.Weft.scheduler;
import static dev.weft.net.Pair.LOOPBACK;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.internal.jdk.SocketPollers;
import dev.weft.sched.GoroutineInfo;
import dev.weft.support.Rig;
import dev.weft.sync.Context;
import dev.weft.testkit.Child;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicBoolean;

/** What needs a JVM of its own: its limits, its resolver, and its first use of a socket. */
@EnabledOnOs(OS.LINUX)
class WholeJvmTest {
    private static final String QUICK = "-XX:TieredStopAtLevel=1";

    @Test
    void runningOutOfDescriptorsIsExplainedAndTheListenerRecovers(@TempDir Path folder) throws Exception {
        // From a jar, as in real use: loading a class from a folder would itself need a descriptor.
        Path jar = folder.resolve("weft.jar");
        Path classes = Path.of(Conn.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        Path tools = Path.of(System.getProperty("java.home"), "bin");
        Child.command(tools.resolve("jar"), "-J" + QUICK, "-c0Mf", jar, "-C", classes, "dev").run().assertSuccess();
        var result =
                Child.command(
                                "sh",
                                "-c",
                                "ulimit -n 128 && exec \"$@\"",
                                "sh",
                                tools.resolve("java"),
                                Child.ADD_OPENS,
                                QUICK)
                        // In a container the JVM keeps reopening files about its limits, which would upset the count.
                        .args("-XX:-UseContainerSupport")
                        .args("-cp", jar + File.pathSeparator + System.getProperty("java.class.path"))
                        .args(Exhaustion.class.getName())
                        .run()
                        .assertSuccess();
        assertThat(result.err()).isEmpty();
        assertThat(result.lines())
                .satisfiesExactly(
                        line -> assertThat(line).contains("Cannot listen on", "out of file descriptors"),
                        line -> assertThat(line).contains("Cannot connect to", "out of file descriptors"),
                        line -> assertThat(line).contains("Cannot accept on", "out of file descriptors"),
                        line -> assertThat(line).isEqualTo("threads seen: true"),
                        line -> assertThat(line).isEqualTo("read 7"),
                        line -> assertThat(line).isEqualTo("500 more, 0 descriptors lost"));
    }

    static final class Exhaustion {
        static void main() {
            Rig.run(
                    1,
                    () -> {
                        try (var listener = Listener.listen(LOOPBACK);
                                var queued = Conn.dial(listener.address())) {
                            Pair.open().close();
                            var hoard = new ArrayList<Listener>();
                            System.out.println(hoardAll(hoard));
                            int room = hoard.size();
                            System.out.println(Pair.outcomeOf(() -> Conn.dial(listener.address())));
                            System.out.println(Pair.outcomeOf(listener::accept));
                            System.out.println(
                                    "threads seen: " + (ManagementFactory.getThreadMXBean().getThreadCount() > 0));
                            hoard.removeLast().close();
                            try (var accepted = listener.accept()) {
                                queued.out().write(7);
                                System.out.println("read " + accepted.in().read());
                            }
                            while (!hoard.isEmpty()) {
                                hoard.removeLast().close();
                            }
                            int rounds = 0;
                            for (; rounds < 500; rounds++) {
                                try (var pair = Pair.through(listener)) {
                                    pair.near().setReadDeadlineAfter(Rig.millis(1).dividedBy(20));
                                    Pair.outcomeOf(pair.near().in()::read);
                                }
                            }
                            hoardAll(hoard);
                            System.out.println(
                                    rounds + " more, " + Math.max(0, room - hoard.size()) + " descriptors lost");
                        }
                    });
        }

        private static IOException hoardAll(List<Listener> hoard) {
            while (true) {
                try {
                    hoard.add(Listener.listen(LOOPBACK));
                } catch (IOException e) {
                    return e;
                }
            }
        }
    }

    /** The JDK reads the hosts file at each look-up, so a named pipe stands in for a name server that is silent. */
    @Test
    void lookUpsHoldNoProcessorAndCanBeCancelled(@TempDir Path folder) throws Exception {
        Path hosts = folder.resolve("hosts");
        Child.command("mkfifo", hosts).run().assertSuccess();
        var result = Child.jvm(LookUps.class, QUICK, "-Djdk.net.hosts.file=" + hosts).args(hosts).run().assertSuccess();
        assertThat(result.err()).isEmpty();
        assertThat(result.lines()).containsExactly("CancellationException", "UnknownHostException", "127.0.0.1");
    }

    static final class LookUps {
        static void main(String[] args) {
            Rig.run(
                    1,
                    () -> {
                        try (var listener = Listener.listen(LOOPBACK);
                                var context = Context.background().withCancel()) {
                            int port = listener.address().getPort();
                            var silent = async(() -> Pair.outcomeOf(() -> Conn.dial(context, named("silent", port))));
                            Rig.until(() -> scheduler().goroutines().stream().anyMatch(LookUps::isOpeningHosts));
                            context.cancel();
                            System.out.println(silent.await().getClass().getSimpleName());

                            Files.delete(Path.of(args[0]));
                            Files.writeString(Path.of(args[0]), "127.0.0.2 twin.test\n127.0.0.1 twin.test\n");
                            System.out.println(
                                    Pair.outcomeOf(() -> Conn.dial(named("absent", port))).getClass().getSimpleName());
                            try (var conn = Conn.dial(named("twin", port))) {
                                System.out.println(
                                        ((InetSocketAddress) conn.remoteAddress()).getAddress().getHostAddress());
                            }
                            System.exit(
                                    0); // The silent look-up never ends, and closing the scheduler would wait for it.
                        }
                    });
        }

        private static boolean isOpeningHosts(GoroutineInfo goroutine) {
            return goroutine.state() == GoroutineInfo.State.SYSCALL && goroutine.stack().toString().contains("open0");
        }

        private static InetSocketAddress named(String name, int port) {
            return InetSocketAddress.createUnresolved(name + ".test", port);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void jdkSocketsWorkAfterTheirFirstUsersSchedulerHasClosed(boolean goroutineStartsPollers) throws Exception {
        var result = Child.jvm(FirstUser.class, QUICK).args(goroutineStartsPollers).run().assertSuccess();
        assertThat(result.err()).isEmpty();
        assertThat(result.lines()).containsExactly("7", "7", "7");
    }

    static final class FirstUser {
        static void main(String[] args) throws Exception {
            if (Boolean.parseBoolean(args[0])) {
                var started = SocketPollers.class.getDeclaredField("STARTED");
                started.setAccessible(true);
                ((AtomicBoolean) started.get(null)).set(true); // As if the background thread had lost its race.
            }
            try (var scheduler = Rig.scheduler(1)) {
                waitOnSocket(scheduler.threadFactory());
            }
            waitOnSocket(Thread.ofVirtual().factory());
            try (var scheduler = Rig.scheduler(1)) {
                waitOnSocket(scheduler.threadFactory());
            }
        }

        private static void waitOnSocket(ThreadFactory threads) throws Exception {
            try (var server = new ServerSocket(0, 1, LOOPBACK.getAddress());
                    var near = new Socket(server.getInetAddress(), server.getLocalPort());
                    var far = server.accept()) {
                var read = new FutureTask<>(near.getInputStream()::read);
                Thread reader = threads.newThread(read);
                reader.start();
                Rig.until(() -> reader.getState() == Thread.State.WAITING);
                far.getOutputStream().write(7);
                System.out.println(read.get());
            }
        }
    }
}
