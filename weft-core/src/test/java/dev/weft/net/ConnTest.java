package dev.weft.net;

import static dev.weft.Weft.async;
import static dev.weft.Weft.scheduler;
import static dev.weft.net.Pair.FLOOD;
import static dev.weft.net.Pair.blocked;
import static dev.weft.net.Pair.noise;
import static dev.weft.support.Rig.millis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.weft.internal.sched.Network;
import dev.weft.support.Rig;
import dev.weft.sync.Group;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.CancellationException;

/** The contract of a connection, on one P that is never retaken, so that a wait which held it would hang. */
class ConnTest {
    private interface Check {
        void on(Conn near, Conn far) throws Exception;
    }

    private static void connected(Check check) {
        Rig.runWithoutRetakes(
                1,
                () -> {
                    try (var pair = Pair.narrow()) {
                        check.on(pair.near(), pair.far());
                    }
                    Rig.until(() -> !Pair.anyRegistered());
                });
    }

    private static Pair.Blocked flooding(Conn conn) {
        return blocked(scheduler(), () -> conn.write(ByteBuffer.wrap(noise(FLOOD))));
    }

    @Test
    void streamsCarryEveryByteValueAndHonourOffsets() {
        connected((near, far) -> {
            near.out().write(0xff);
            near.out().write(new byte[] {1, 2, 3, 4}, 1, 2);
            byte[] into = new byte[4];
            assertThat(far.in().read()).isEqualTo(0xff);
            assertThat(far.in().readNBytes(into, 2, 2)).isEqualTo(2);
            assertThat(into).containsExactly(0, 0, 2, 3);
            assertThat(far.in().read(into, 0, 0)).isZero();
            assertThat(near.localAddress()).isEqualTo(far.remoteAddress());
            assertThat(far.getOption(StandardSocketOptions.TCP_NODELAY)).isTrue();
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aReaderAndAWriterShareAConnectionUnderBackPressure(boolean direct) {
        connected((near, far) -> {
            ByteBuffer sent = direct ? ByteBuffer.allocateDirect(FLOOD) : ByteBuffer.allocate(FLOOD);
            ByteBuffer received = direct ? ByteBuffer.allocateDirect(FLOOD) : ByteBuffer.allocate(FLOOD);
            var writer = blocked(scheduler(), () -> near.write(sent.put(noise(FLOOD)).flip()));
            assertThat(sent.position()).isStrictlyBetween(0, FLOOD);
            var echo = async(() -> far.in().transferTo(far.out()));
            while (received.hasRemaining()) {
                assertThat(near.read(received)).isPositive();
            }
            near.closeWrite();
            assertThat(writer.await()).isEqualTo(FLOOD);
            assertThat(echo.await()).isEqualTo(FLOOD);
            assertThat(received.flip().mismatch(sent.flip())).isEqualTo(-1);
        });
    }

    @Test
    void heapMemoryMovesInChunks() {
        connected((near, far) -> {
            flooding(near).thread().interrupt();
            var buffer = ByteBuffer.allocate(FLOOD);
            assertThat(far.read(buffer)).isBetween(1, Network.CHUNK);
            assertThat(buffer.limit()).isEqualTo(FLOOD);
        });
    }

    @Test
    void anyMixOfSizesArrivesIntact() {
        connected((near, far) -> {
            byte[] sent = noise(50_000);
            var writer =
                    async(() -> {
                        var random = new Random(1);
                        for (int at = 0, size; at < sent.length; at += size) {
                            size = Math.min(sent.length - at, 16 << random.nextInt(4));
                            near.out().write(sent, at, size);
                            if (random.nextInt(4) > 0) {
                                Thread.sleep(0, random.nextInt(2));
                            }
                        }
                        near.closeWrite();
                        return true;
                    });
            var random = new Random(2);
            var received = new ByteArrayOutputStream();
            byte[] buffer = new byte[128];
            for (int n = 0; n >= 0; n = far.in().read(buffer, 0, 16 << random.nextInt(4))) {
                received.write(buffer, 0, n);
            }
            writer.await();
            assertThat(received.toByteArray()).isEqualTo(sent);
        });
    }

    @Test
    void concurrentWritesDoNotMix() {
        connected((near, far) -> {
            try (var writers = Group.open()) {
                for (byte mark = 0; mark < 4; mark++) {
                    byte[] block = new byte[FLOOD];
                    Arrays.fill(block, mark);
                    writers.go(() -> near.out().write(block));
                }
                for (int i = 0; i < 4; i++) {
                    byte[] block = far.in().readNBytes(FLOOD);
                    assertThat(Arrays.mismatch(block, 0, FLOOD - 1, block, 1, FLOOD)).isEqualTo(-1);
                }
            }
        });
    }

    @Test
    void halfCloseEndsOneDirection() {
        connected((near, far) -> {
            near.out().write(1);
            near.closeWrite();
            assertThat(far.in().readAllBytes()).containsExactly(1);
            assertThat(far.in().read()).isEqualTo(-1);
            far.out().write(2);
            assertThat(near.in().read()).isEqualTo(2);
            assertThatThrownBy(() -> near.out().write(3)).hasMessageContaining("closed for writing");
        });
    }

    @Test
    void halfCloseWakesAWriter() {
        connected((near, _) -> {
            var writer = flooding(near);
            near.closeWrite();
            assertThat((IOException) writer.await()).hasMessageContaining("closed for writing");
        });
    }

    @Test
    void closeWakesEveryBlockedCall() {
        connected((near, _) -> {
            var first = blocked(scheduler(), near.in()::read);
            var second = blocked(scheduler(), near.in()::read);
            var writer = flooding(near);
            near.close();
            near.close();
            assertThat((IOException) first.await()).hasMessage("The connection is closed");
            assertThat((IOException) second.await()).hasMessage("The connection is closed");
            assertThat((IOException) writer.await())
                    .hasMessageMatching(".*closed \\([1-9]\\d* of \\d+ bytes went out.");
            assertThat(near.isOpen()).isFalse();
        });
    }

    @Test
    void anInterruptedCallerCanClose() {
        connected((near, far) -> {
            var reader = blocked(scheduler(), near.in()::read);
            Thread.currentThread().interrupt();
            near.close();
            assertThat(Thread.interrupted()).isTrue();
            assertThat(reader.await()).isInstanceOf(SocketException.class);
            assertThat(far.in().read()).isEqualTo(-1);
        });
    }

    @Test
    void aResetWakesTheReaderAndTheWriter() {
        connected((near, far) -> {
            var reader = blocked(scheduler(), near.in()::read);
            var writer = flooding(near);
            far.setOption(StandardSocketOptions.SO_LINGER, 0);
            far.close();
            assertThat(writer.await()).isInstanceOf(SocketException.class);
            assertThat(reader.await()).isInstanceOf(SocketException.class);
        });
    }

    @Test
    void aResetIsNotTheEndOfTheStream() {
        connected((near, far) -> {
            var reader = blocked(scheduler(), near.in()::read);
            far.setOption(StandardSocketOptions.SO_LINGER, 0);
            far.close();
            assertThat((SocketException) reader.await()).hasMessageContaining("reset");
        });
    }

    @Test
    void aResetThatAWriteMetFirstIsNotTheEndOfTheStreamEither() {
        connected((near, far) -> {
            far.setOption(StandardSocketOptions.SO_LINGER, 0);
            far.close();
            writeUntilRefused(near);
            assertThatThrownBy(near.in()::read).isInstanceOf(SocketException.class).hasMessageContaining("reset");
        });
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aFailedWriteDoesNotSpoilAProperEnd() {
        connected((near, far) -> {
            far.out().write(7);
            far.close();
            writeUntilRefused(near);
            assertThat(near.in().readAllBytes()).containsExactly(7);
        });
    }

    private static void writeUntilRefused(Conn conn) {
        Rig.until(() -> Pair.outcomeOf(() -> conn.write(ByteBuffer.allocate(1))) instanceof SocketException);
    }

    @Test
    void aReadTimesOutAndTheConnectionSurvives() {
        connected((near, far) -> {
            long start = System.nanoTime();
            near.setReadDeadlineAfter(millis(20));
            assertThatThrownBy(near.in()::read).isInstanceOf(SocketTimeoutException.class);
            assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(20_000_000);
            far.out().write(7);
            assertThatThrownBy(near.in()::read).isInstanceOf(SocketTimeoutException.class);
            near.out().write(8);
            near.setReadDeadline(null);
            assertThat(near.in().read()).isEqualTo(7);
        });
    }

    @Test
    void aNewDeadlineReachesCallsThatAreWaiting() {
        connected((near, _) -> {
            near.setReadDeadline(Instant.MAX);
            near.setWriteDeadlineAfter(ChronoUnit.FOREVER.getDuration());
            var first = blocked(scheduler(), near.in()::read);
            var second = blocked(scheduler(), near.in()::read);
            var writer = flooding(near);
            near.setReadDeadline(Instant.now().plusMillis(5));
            near.setWriteDeadline(Instant.MIN);
            assertThat(first.await()).isInstanceOf(SocketTimeoutException.class);
            assertThat(second.await()).isInstanceOf(SocketTimeoutException.class);
            assertThat(writer.await()).isInstanceOf(SocketTimeoutException.class);
        });
    }

    @Test
    void aRemovedDeadlineLeavesNoTimerAndTheReadGoesOn() {
        connected((near, far) -> {
            near.setReadDeadline(Instant.now().plusSeconds(3600));
            var reader = blocked(scheduler(), near.in()::read);
            assertThat(scheduler().stats().timers()).isOne();
            near.setReadDeadline(null);
            Rig.until(() -> scheduler().stats().timers() == 0);
            far.out().write(7);
            assertThat(reader.await()).isEqualTo(7);
        });
    }

    @Test
    void aWriteToAPeerThatNeverReadsTimesOutAndCanBeResumed() {
        connected((near, far) -> {
            byte[] sent = noise(FLOOD);
            var writer =
                    blocked(scheduler(), () -> catchThrowableOfType(IOException.class, () -> near.out().write(sent)));
            near.setWriteDeadlineAfter(millis(5));
            int count = ((SocketTimeoutException) writer.await()).bytesTransferred;
            near.setWriteDeadline(null);
            assertResumes(near, far, sent, count);
        });
    }

    @Test
    void anInterruptedWriteCanBeResumed() {
        connected((near, far) -> {
            var writer = flooding(near);
            writer.thread().interrupt();
            assertResumes(near, far, noise(FLOOD), ((WriteCancelledException) writer.await()).bytesTransferred());
        });
    }

    private static void assertResumes(Conn near, Conn far, byte[] all, int count) throws IOException {
        assertThat(count).isStrictlyBetween(0, all.length);
        var reader = async(far.in()::readAllBytes);
        near.out().write(all, count, all.length - count);
        near.closeWrite();
        assertThat(Arrays.mismatch(reader.await(), all)).isEqualTo(-1);
    }

    @Test
    void anInterruptedReadTakesNothingAndKeepsTheFlag() {
        connected((near, far) -> {
            var first = blocked(scheduler(), near.in()::read);
            var queued = blocked(scheduler(), near.in()::read);
            queued.thread().interrupt();
            assertThat(queued.await()).isInstanceOf(CancellationException.class);
            first.thread().interrupt();
            assertThat(first.await()).isInstanceOf(CancellationException.class);

            far.out().write(7);
            Thread.currentThread().interrupt();
            assertThatThrownBy(near.in()::read).isInstanceOf(CancellationException.class);
            assertThat(Thread.interrupted()).isTrue();
            assertThat(near.in().read()).isEqualTo(7);
        });
    }

    @Test
    void badArgumentsAreRefusedBeforeAnythingMoves() {
        connected((near, far) -> {
            far.out().write(7);
            assertThatThrownBy(() -> near.read(null)).hasMessage("buffer");
            assertThatThrownBy(() -> near.read(ByteBuffer.allocate(1).asReadOnlyBuffer()))
                    .hasMessage("buffer is read-only");
            assertThatThrownBy(() -> near.in().read(new byte[1], 1, 1)).isInstanceOf(IndexOutOfBoundsException.class);
            assertThatThrownBy(() -> near.setReadDeadlineAfter(null)).hasMessage("timeout");
            assertThat(near.in().read()).isEqualTo(7);
        });
    }
}
