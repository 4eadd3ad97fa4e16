package dev.weft.net;

import static dev.weft.Weft.async;
import static dev.weft.Weft.go;
import static dev.weft.Weft.gosched;
import static dev.weft.Weft.scheduler;
import static dev.weft.net.Pair.LOOPBACK;
import static dev.weft.net.Pair.blocked;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.internal.net.Endpoint;
import dev.weft.internal.sched.M;
import dev.weft.sched.GoroutineInfo;
import dev.weft.support.Rig;
import dev.weft.sync.Group;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.lang.ref.WeakReference;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;

/** Sockets and the scheduler together: races, other kinds of thread, and what is left behind. */
class PollerTest {
    private static final int ROUNDS = 200;

    private static int ask(Conn conn, int rounds) throws IOException {
        for (int i = 0; i < rounds; i++) {
            conn.out().write(i);
            assertThat(conn.in().read()).isEqualTo(i & 0xff);
        }
        conn.closeWrite();
        return rounds;
    }

    private static long answer(Conn conn) throws IOException {
        return conn.in().transferTo(conn.out());
    }

    private static void converse() throws IOException {
        try (var pair = Pair.open()) {
            var answered = async(() -> answer(pair.far()));
            ask(pair.near(), 20);
            assertThat(answered.await()).isEqualTo(20);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 8})
    void moreConnectionsThanARunQueueHolds(int procs) {
        Rig.run(
                procs,
                () -> {
                    try (var listener = Listener.listen(LOOPBACK);
                            var group = Group.open()) {
                        for (int i = 0; i < 300; i++) {
                            group.go(() -> {
                                try (var conn = Conn.dial(listener.address())) {
                                    ask(conn, 10);
                                }
                            });
                            group.go(() -> {
                                try (var conn = listener.accept()) {
                                    assertThat(answer(conn)).isEqualTo(10);
                                }
                            });
                        }
                    }
                    Rig.until(() -> !Pair.anyRegistered());
                });
    }

    @Test
    void platformAndStockVirtualThreads() throws Exception {
        try (var pair = Pair.open()) {
            var answered = new FutureTask<>(() -> answer(pair.far()));
            Thread.ofVirtual().start(answered);
            ask(pair.near(), ROUNDS);
            assertThat(answered.get()).isEqualTo(ROUNDS);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void socketsAreServedBesideGoroutinesThatNeverWait(boolean withCheckpoints) {
        var done = new AtomicBoolean();
        try (var scheduler = withCheckpoints ? Rig.withoutRetakes(1) : Rig.scheduler(1)) {
            for (int i = 0; i < 2; i++) {
                scheduler.go(() ->
                        Rig.spinUntil(() -> {
                            if (withCheckpoints) {
                                M.checkpoint();
                            }
                            return done.get();
                        }));
            }
            scheduler.run(PollerTest::converse);
            done.set(true);
        }
    }

    @Test
    void socketsAreServedWhileTheRunQueueIsNeverEmpty() {
        Rig.runWithoutRetakes(
                1,
                () -> {
                    go(() -> {
                        while (!Thread.currentThread().isInterrupted()) {
                            gosched();
                        }
                    });
                    converse();
                });
    }

    /** Every round takes the descriptors that the round before has just closed, with events perhaps in flight. */
    @Test
    void closeRacesWithReadAndDescriptorsAreReusedAtOnce() {
        Rig.run(
                4,
                () -> {
                    try (var group = Group.open()) {
                        for (int seed = 0; seed < 4; seed++) {
                            var random = new Random(seed);
                            group.go(() -> raceCloses(random));
                        }
                    }
                    Rig.until(() -> !Pair.anyRegistered());
                });
    }

    private static void raceCloses(Random random) throws IOException {
        try (var listener = Listener.listen(LOOPBACK)) {
            for (int round = 0; round < ROUNDS; round++) {
                try (var pair = Pair.through(listener)) {
                    int mark = random.nextInt(256);
                    boolean sends = random.nextBoolean();
                    var reader = async(() -> Pair.outcomeOf(pair.near().in()::read));
                    for (int i = random.nextInt(3); i > 0; i--) {
                        gosched();
                    }
                    if (sends) {
                        pair.far().out().write(mark);
                    }
                    Rig.spinFor(random.nextInt(20_000));
                    pair.near().close();
                    assertThat(reader.await())
                            .matches(got -> got instanceof SocketException || (sends && got.equals(mark)));
                }
            }
        }
    }

    @Test
    void aReusedDescriptorInheritsNoEvent() {
        Rig.run(
                2,
                () -> {
                    for (int round = 0; round < 20; round++) {
                        for (boolean ready : List.of(true, false)) {
                            Pipe pipe = Pipe.open();
                            var endpoint = new Endpoint(pipe.source().configureBlocking(false));
                            if (ready) {
                                pipe.sink().write(ByteBuffer.allocate(1));
                                endpoint.await(endpoint.in); // It stays ready, and watched, until it is closed.
                            } else {
                                Sockets.setDeadlineAfter(endpoint, endpoint.in, Rig.millis(2));
                                endpoint.await(endpoint.in);
                                assertThat(endpoint.in.isOverdue()).as("only the deadline ended the wait").isTrue();
                            }
                            endpoint.close();
                            assertThat(pipe.source().isRegistered()).isFalse();
                            pipe.sink().close();
                        }
                    }
                });
    }

    /** Readiness is level-triggered, so to go on watching would keep an idle M from sleeping. */
    @Test
    void unreadDataStopsBeingWatchedUntilTheNextWait() {
        Rig.run(
                1,
                () -> {
                    Pipe pipe = Pipe.open();
                    var endpoint = new Endpoint(pipe.source().configureBlocking(false));
                    pipe.sink().write(ByteBuffer.allocate(1));
                    for (int round = 0; round < 3; round++) {
                        endpoint.await(endpoint.in);
                        Rig.until(() -> !endpoint.in.isWatched());
                    }
                    endpoint.close();
                    assertThat(pipe.source().isRegistered()).isFalse();
                    pipe.sink().close();
                });
    }

    @Test
    void deadlinesRaceWithDataAndLoseNone() {
        Rig.run(
                2,
                () -> {
                    try (var pair = Pair.open()) {
                        var asked = async(() -> ask(pair.far(), 5 * ROUNDS));
                        var random = new Random(1);
                        for (int value = 0; value >= 0; ) {
                            pair.near().setReadDeadlineAfter(Rig.millis(1).dividedBy(1 + random.nextInt(500)));
                            try {
                                value = pair.near().in().read();
                                pair.near().out().write(value);
                            } catch (SocketTimeoutException _) {
                                gosched();
                            }
                        }
                        assertThat(asked.await()).isEqualTo(5 * ROUNDS);
                    }
                });
    }

    @Test
    void socketsOutliveTheirScheduler() throws Exception {
        for (int round = 0; round < 30; round++) {
            var scheduler = Rig.scheduler(2);
            try (var pair = scheduler.call(Pair::open)) {
                for (Conn conn : List.of(pair.near(), pair.far())) {
                    var joining = blocked(scheduler, conn.in()::read);
                    joining.thread().interrupt();
                    joining.await();
                }
                var answered = new FutureTask<>(() -> answer(pair.far()));
                Thread answerer = Thread.ofPlatform().start(answered);
                if (round % 2 == 0) {
                    Rig.until(() -> answerer.getState() == Thread.State.WAITING);
                    scheduler.close();
                }
                Thread closer = Thread.ofPlatform().start(scheduler::close);
                ask(pair.near(), 30);
                assertThat(answered.get()).isEqualTo(30);
                closer.join();
            }
        }
    }

    @Test
    void aWaitingGoroutineIsListedAndKeepsItsConnectionAlive() {
        Rig.run(
                1,
                () -> {
                    var ends = new ArrayList<Conn>();
                    try (var listener = Listener.listen(LOOPBACK);
                            var far = Conn.dial(listener.address())) {
                        ends.add(listener.accept());
                        var reader = blocked(scheduler(), () -> ends.removeLast().in().read());
                        assertThat(scheduler().goroutines()).extracting(GoroutineInfo::waitReason).contains("network");
                        Rig.untilCollected(new WeakReference<>(new Object()));
                        far.out().write(7);
                        assertThat(reader.await()).isEqualTo(7);

                        var atEnd = async(far.in()::read);
                        Rig.until(() -> {
                            System.gc();
                            return atEnd.isDone();
                        });
                        assertThat(atEnd.await()).as("the dropped connection was closed").isEqualTo(-1);
                    }
                });
    }

    @Test
    void onlyThePollerHoldsAReaderAndItIsNoLeak() throws Exception {
        try (var scheduler = Rig.scheduler(1);
                var listener = Listener.listen(LOOPBACK);
                var far = Conn.dial(listener.address())) {
            Rig.parked(
                    scheduler,
                    () -> {
                        try (var conn = listener.accept()) {
                            answer(conn);
                        }
                    });
            assertThat(scheduler.leaks()).isEmpty();
            ask(far, 1);
            assertThat(far.in().read()).isEqualTo(-1);
        }
    }

    @Test
    void anIdleConnectionKeepsNoBuffer() {
        Rig.run(
                1,
                () -> {
                    try (var pair = Pair.open()) {
                        var buffer = new WeakReference<>(useBuffer(pair));
                        Rig.untilCollected(buffer);
                        assertThat(pair.far().isOpen()).isTrue();
                    }
                });
    }

    private static byte[] useBuffer(Pair pair) throws IOException {
        byte[] buffer = new byte[1];
        pair.near().out().write(buffer);
        assertThat(pair.far().in().read(buffer)).isOne();
        return buffer;
    }
}
