package dev.weft.nats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Weft;
import dev.weft.sync.Group;
import dev.weft.testkit.Child;

import io.nats.client.Connection;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Three worker JVMs; one is killed with a job in hand, and then the broker is killed while jobs are flowing. */
class CrashTest {
    private static final int JOBS = 100_000;
    private static final int SENDERS = 200;

    @TempDir Path directory;
    private final AtomicInteger next = new AtomicInteger();

    @Test
    @Timeout(240)
    void noAcceptedJobIsLost() throws Exception {
        List<Path> logs = List.of(directory.resolve("a"), directory.resolve("b"), directory.resolve("c"));
        try (var server = new NatsServer(directory);
                Connection connection = NatsServer.connect(server.url());
                var queue =
                        WorkQueue.builder(connection, "jobs", Codec.utf8())
                                .capacity(JOBS / 5)
                                .ackWait(Duration.ofSeconds(3))
                                .open();
                var victim = worker(server, logs.get(0), 1000);
                var second = worker(server, logs.get(1), -1);
                var third = worker(server, logs.get(2), -1)) {
            for (Child.Running worker : List.of(victim, second, third)) {
                worker.awaitOutput("ready");
            }
            try (var senders = Group.open()) {
                for (int i = 0; i < SENDERS; i++) {
                    senders.go(() -> sendUpTo(JOBS / 2, queue));
                }
                victim.awaitOutput("holding");
                victim.close();
            }
            next.set(JOBS / 2);
            try (var senders = Group.open()) {
                for (int i = 0; i < SENDERS; i++) {
                    senders.go(() -> sendUpTo(JOBS, queue));
                }
                while (next.get() < JOBS * 3 / 5 && !senders.context().isDone()) {
                    Thread.sleep(1);
                }
                server.close();
                server.start();
            }

            // A job leaves the stream only after it has been logged, so an empty stream means that no more will come.
            while (done(logs).cardinality() < JOBS
                    && connection.jetStreamManagement().getStreamInfo("jobs").getStreamState().getMsgCount() > 0) {
                Thread.sleep(100);
            }
            assertThat(done(logs).nextClearBit(0)).as("the first job that was not done").isEqualTo(JOBS);
            assertThat(logs).allSatisfy(log -> assertThat(log).isNotEmptyFile());
        }
    }

    private void sendUpTo(int end, WorkQueue<String> queue) {
        for (int job; (job = next.getAndIncrement()) < end; ) {
            queue.sender().send(Integer.toString(job));
        }
    }

    private static Child.Running worker(NatsServer server, Path log, int hangAfter) throws IOException {
        return Child.jvm(Worker.class, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
                .args(server.url(), log, hangAfter)
                .start();
    }

    private static BitSet done(List<Path> logs) throws IOException {
        var done = new BitSet();
        for (Path log : logs) {
            for (var jobs = ByteBuffer.wrap(Files.readAllBytes(log)).asIntBuffer(); jobs.hasRemaining(); ) {
                done.set(jobs.get());
            }
        }
        return done;
    }

    /** Logs each job, unbuffered, and then acknowledges it. */
    static final class Worker {
        public static void main(String[] args) throws Exception {
            int hangAfter = Integer.parseInt(args[2]);
            try (Connection connection = NatsServer.connect(args[0]);
                    var queue = WorkQueue.builder(connection, "jobs", Codec.utf8()).prefetch(250).open();
                    var log = new FileOutputStream(args[1])) {
                System.out.println("ready");
                Weft.run(() -> {
                    int count = 0;
                    for (Delivery<String> delivery : queue.deliveries()) {
                        if (count++ == hangAfter) {
                            System.out.println("holding");
                            Weft.sleep(Duration.ofHours(1));
                        }
                        log.write(
                                ByteBuffer.allocate(Integer.BYTES).putInt(Integer.parseInt(delivery.value())).array());
                        delivery.ack();
                    }
                });
            }
        }
    }
}
