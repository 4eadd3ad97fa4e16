package dev.weft.nats;

import static dev.weft.Weft.after;
import static dev.weft.Weft.async;
import static dev.weft.Weft.otherwise;
import static dev.weft.Weft.select;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Weft;
import dev.weft.chan.Chan;
import dev.weft.chan.ChanClosedException;
import dev.weft.chan.Selected.First;
import dev.weft.chan.Selected.Second;
import dev.weft.chan.SendChan;
import dev.weft.sync.Context;
import dev.weft.sync.DeadlineExceededException;
import dev.weft.sync.Group;
import dev.weft.sync.Promise;

import io.nats.client.Connection;
import io.nats.client.api.StreamConfiguration;
import io.nats.client.api.StreamState;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;

class WorkQueueTest {
    private static final Duration A_WHILE = Duration.ofMillis(200);

    private final List<WorkQueue<String>> opened = new ArrayList<>();
    private NatsServer server;
    private Connection connection;

    @BeforeEach
    void start(@TempDir Path store) throws Exception {
        server = new NatsServer(store);
        connection = NatsServer.connect(server.url());
    }

    @AfterEach
    void stop() throws Exception {
        if (connection != null) {
            connection.close();
            opened.forEach(WorkQueue::close);
            server.close();
        }
    }

    @Test
    void everyWayOfSendingHasStoredTheJobWhenItReturns() throws Exception {
        WorkQueue<String> queue = open(jobs());
        queue.sender().send("a");
        assertThat(queue.sender().trySend("")).isTrue();
        assertThat(select(queue.sender().sending("ü"), otherwise())).isInstanceOf(First.class);

        server.close();
        server.start();
        assertThat(queue.deliveries().stream().limit(3).map(Delivery::value)).containsExactly("a", "", "ü");
    }

    @Test
    void aFullQueueHoldsUpEveryWayOfSendingAndWhatGaveUpWasNotStored() throws Exception {
        WorkQueue<String> queue = open(jobs().capacity(1));
        SendChan<String> out = queue.sender();
        out.send("first");
        assertThat(out.trySend("tried")).isFalse();
        assertThat(select(out.sending("polled"), otherwise())).isInstanceOf(Second.class);
        assertThat(select(out.sending("timed out"), after(A_WHILE))).isInstanceOf(Second.class);
        try (var context = Context.background().withTimeout(A_WHILE)) {
            assertThatThrownBy(() -> context.run(() -> out.send("interrupted")))
                    .isInstanceOf(DeadlineExceededException.class);
        }
        assertThat(state().getLastSequence()).isOne();

        Promise<?> waiting = async(() -> select(out.sending("second"), Weft.chan()));
        Delivery<String> first = queue.deliveries().recv();
        assertThat(select(waiting.done(), after(A_WHILE))).isInstanceOf(Second.class);
        first.ack();
        assertThat(waiting.await()).isInstanceOf(First.class);
        assertThat(queue.deliveries().recv().value()).isEqualTo("second");
    }

    @Test
    void moreSendersThanPermitsAllGetThroughASmallQueueOnce() throws Exception {
        WorkQueue<String> queue = open(jobs().capacity(200).prefetch(50));
        int jobs = Window.SIZE + 200;
        var received = new HashSet<String>();
        try (var senders = Group.open()) {
            for (int i = 0; i < jobs; i++) {
                String job = "job " + i;
                senders.go(
                        i % 2 == 0
                                ? () -> queue.sender().send(job)
                                : () -> select(queue.sender().sending(job), Weft.chan()));
            }
            while (received.size() < jobs) {
                Delivery<String> delivery = queue.deliveries().recv();
                received.add(delivery.value());
                delivery.ack();
            }
        }
        assertThat(state().getLastSequence()).isEqualTo(jobs);
    }

    @Test
    void aJobComesBackUntilItIsSettled() throws Exception {
        WorkQueue<String> queue = open(jobs().ackWait(A_WHILE));
        queue.sender().send("job");
        Delivery<String> ignored = queue.deliveries().recv();
        Delivery<String> retried = queue.deliveries().recv();
        retried.retry(Duration.ZERO);
        Delivery<String> done = queue.deliveries().recv();
        done.ack();
        assertThat(List.of(ignored, retried, done)).extracting(Delivery::attempt).containsExactly(1L, 2L, 3L);
        assertThat(List.of(ignored, retried, done)).extracting(Delivery::sequence).containsOnly(1L);
        awaitEmpty();
    }

    @Test
    void aJobThatCannotBeDecodedHarmsNoOther() throws Exception {
        WorkQueue<String> queue = open(jobs());
        connection.jetStream().publish("weft.queue.jobs", new byte[] {-1});
        queue.sender().send("good");
        Delivery<String> bad = queue.deliveries().recv();
        assertThatThrownBy(bad::value).hasCauseInstanceOf(CharacterCodingException.class);
        bad.discard();
        Delivery<String> good = queue.deliveries().recv();
        assertThat(good.value()).isEqualTo("good");
        good.ack();
        awaitEmpty();
    }

    @Test
    void aSlowWorkerHoldsOnlyItsPrefetchAndGivesItBackOnClose() throws Exception {
        WorkQueue<String> slow = open(jobs().ackWait(Duration.ofHours(1)).prefetch(2));
        List.of("a", "b", "c").forEach(slow.sender()::send);
        slow.deliveries();
        while (connection.jetStreamManagement().getConsumerInfo("jobs", "workers").getNumAckPending() < 2) {
            Thread.sleep(5);
        }
        WorkQueue<String> other = open(jobs());
        assertThat(other.deliveries().recv().value()).isEqualTo("c");

        slow.close();
        assertThat(slow.deliveries().recv()).isNull();
        assertThat(other.deliveries().stream().limit(2).map(Delivery::value)).containsExactlyInAnyOrder("a", "b");
    }

    @Test
    void aJobThatWaitsForAReceiverIsKeptFromTimingOut() throws Exception {
        WorkQueue<String> queue = open(jobs().ackWait(A_WHILE));
        var settlements = connection.subscribe("$JS.ACK.>");
        queue.sender().send("job");
        queue.deliveries();
        assertThat(settlements.nextMessage(Duration.ZERO).getData()).asString().isEqualTo("+WPI");
    }

    @Test
    void aSenderClosedWithAFailureReportsItAndGivesItAsTheCause() throws Exception {
        SendChan<String> out = open(jobs()).sender();
        var failure = new IllegalStateException("the producer failed");
        var reported = new CompletableFuture<Throwable>();
        var handler = Thread.getDefaultUncaughtExceptionHandler();
        Thread.setDefaultUncaughtExceptionHandler((_, thrown) -> reported.complete(thrown));
        try {
            out.close(failure);
            assertThat(reported.get()).hasCause(failure);
        } finally {
            Thread.setDefaultUncaughtExceptionHandler(handler);
        }
        assertThatThrownBy(() -> out.send("job")).isInstanceOf(ChanClosedException.class).hasCause(failure);
    }

    @Test
    void whileTheBrokerIsDownNothingIsAccepted() throws Exception {
        WorkQueue<String> queue = open(jobs());
        server.close();
        while (connection.getStatus() == Connection.Status.CONNECTED) {
            Thread.sleep(5);
        }
        assertThat(queue.sender().trySend("tried")).isFalse();
        assertThat(select(queue.sender().sending("timed out"), after(A_WHILE))).isInstanceOf(Second.class);
        Promise<?> waiting = async(() -> send(queue, "waited"));

        server.start();
        waiting.await();
        assertThat(queue.deliveries().recv().value()).isEqualTo("waited");
        assertThat(state().getLastSequence()).isOne();
    }

    @Test
    void aLostAnswerIsConfirmedWithoutADuplicateOrElseReported() throws Exception {
        WorkQueue<String> patient = open(jobs());
        WorkQueue<String> impatient = open(jobs().confirmTimeout(Duration.ofMillis(2500)));
        server.freeze();
        Promise<?> repeated = async(() -> send(patient, "repeated"));
        assertThatThrownBy(() -> select(impatient.sender().sending("in doubt"), Weft.chan()))
                .isInstanceOf(UnconfirmedSendException.class);

        server.thaw();
        repeated.await();
        assertThat(state().getLastSequence()).isEqualTo(2);
    }

    @Test
    void closingWakesAWaitingSender() {
        WorkQueue<String> queue = open(jobs().capacity(1));
        queue.sender().send("first");
        Promise<?> waiting = async(() -> send(queue, "second"));
        assertThat(select(waiting.done(), after(A_WHILE))).isInstanceOf(Second.class);
        queue.sender().close();
        assertThatThrownBy(waiting::await).isInstanceOf(ChanClosedException.class);
        assertThat(queue.sender().trySend("third")).isFalse();
        assertThatThrownBy(() -> select(queue.sender().sending("fourth"), otherwise()))
                .isInstanceOf(ChanClosedException.class);
    }

    @Test
    void aDeletedQueueAndAClosedConnectionAreFailuresAndNeverTheEndOfTheData() throws Exception {
        WorkQueue<String> deleted = open(jobs());
        WorkQueue<String> cutOff = open(WorkQueue.builder(connection, "other", Codec.utf8()));
        connection.jetStreamManagement().deleteStream("jobs");
        assertThatThrownBy(() -> send(deleted, "job"))
                .isInstanceOf(BrokerException.class)
                .hasMessageContaining("deleted");
        assertThatThrownBy(deleted.deliveries()::recv)
                .isInstanceOf(BrokerException.class)
                .hasMessageContaining("deleted");

        cutOff.deliveries();
        connection.close();
        assertThatThrownBy(() -> send(cutOff, "job")).hasMessage("Queue other: the connection is closed");
        assertThatThrownBy(cutOff.deliveries()::recv).hasMessage("Queue other: the connection is closed");
    }

    @Test
    void badArgumentsAndUnsafeStreamsAreRefused() throws Exception {
        SendChan<String> out = open(jobs().capacity(5)).sender();
        assertThatNullPointerException().isThrownBy(() -> select(out.sending(null), otherwise()));
        assertThat(select(out.sending(null).when(false), otherwise())).isInstanceOf(Second.class);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> out.send("x".repeat(2 << 20)))
                .withMessageContaining("payload");
        assertThatIllegalArgumentException().isThrownBy(() -> WorkQueue.open(connection, "a.>", Codec.utf8()));
        assertThatIllegalArgumentException().isThrownBy(() -> jobs().prefetch(0)).withMessageContaining("prefetch");
        assertThatThrownBy(jobs().capacity(6)::open).hasMessage("Queue jobs: it exists with capacity 5, not 6");
        connection.jetStreamManagement().addStream(StreamConfiguration.builder().name("log").subjects("log").build());
        assertThatThrownBy(() -> WorkQueue.open(connection, "log", Codec.utf8())).hasMessageContaining("retention");
        assertThat(state().getLastSequence()).isZero();
    }

    @Test
    void theRecipesWork() {
        assertThat(Recipes.submit(connection)).isEqualTo("stored");
        Chan<String> resized = Weft.chan();
        Promise<?> worker =
                async(() -> {
                    Recipes.work(connection, resized::send);
                    return true;
                });
        assertThat(resized.stream().limit(2)).containsExactlyInAnyOrder("cat.png", "dog.png");
        worker.cancel();
        assertThatThrownBy(worker::await).isInstanceOf(CancellationException.class);
    }

    private WorkQueue.Builder<String> jobs() {
        return WorkQueue.builder(connection, "jobs", Codec.utf8());
    }

    private WorkQueue<String> open(WorkQueue.Builder<String> builder) {
        opened.add(builder.open());
        return opened.getLast();
    }

    private static boolean send(WorkQueue<String> queue, String job) {
        queue.sender().send(job);
        return true;
    }

    private StreamState state() throws Exception {
        return connection.jetStreamManagement().getStreamInfo("jobs").getStreamState();
    }

    private void awaitEmpty() throws Exception {
        while (state().getMsgCount() > 0) {
            Thread.sleep(5);
        }
    }
}
