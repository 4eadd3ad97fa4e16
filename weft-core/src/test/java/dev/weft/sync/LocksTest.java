package dev.weft.sync;

import static dev.weft.Weft.*;
import static dev.weft.support.Rig.millis;

import static org.assertj.core.api.Assertions.*;

import dev.weft.chan.Chan;
import dev.weft.support.Rig;

import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.stream.IntStream;

class LocksTest {
    @Test
    void readersAndWritersExcludeEachOther() {
        Rig.run(
                4,
                () -> {
                    var lock = new RWMutex();
                    long[] pair = new long[2];
                    var all = new WaitGroup();
                    for (int i = 0; i < 40; i++) {
                        boolean writer = i % 4 == 0;
                        all.go(() -> {
                            for (int round = 0; round < 2_000; round++) {
                                Lock role = writer ? lock.writeLock() : lock.readLock();
                                role.lock();
                                long first = writer ? ++pair[0] : pair[0];
                                if (round % 64 == 0) {
                                    gosched();
                                }
                                long second = writer ? ++pair[1] : pair[1];
                                role.unlock();
                                assertThat(second).isEqualTo(first);
                            }
                        });
                    }
                    all.await();
                    assertThat(pair).containsExactly(20_000, 20_000);
                });
    }

    @Test
    void aWaitingWriterKeepsNewReadersOutUntilItGivesUp() {
        var lock = new RWMutex();
        lock.readLock().lock();
        assertThat(lock.readLock().tryLock()).isTrue();
        var thrown = new CompletableFuture<Throwable>();
        Thread writer =
                Rig.parked(scheduler(), () -> thrown.complete(catchThrowable(lock.writeLock()::lockInterruptibly)));
        assertThat(lock.readLock().tryLock()).isFalse();
        var entered = new CompletableFuture<Boolean>();
        Rig.parked(scheduler(), () -> entered.complete(lock.readLock().tryLock(1, TimeUnit.DAYS)));
        writer.interrupt();
        assertThat(thrown.join()).isInstanceOf(InterruptedException.class);
        assertThat(entered.join()).isTrue();
    }

    @Test
    void aMutexKeepsTheContractOfLock() throws Exception {
        var mutex = new Mutex();
        assertThatThrownBy(mutex::unlock).isInstanceOf(IllegalMonitorStateException.class);
        mutex.lock();
        assertThat(mutex.tryLock()).isFalse();
        assertThat(mutex.tryLock(1, TimeUnit.MILLISECONDS)).isFalse();
        var keptInterrupt = new CompletableFuture<Boolean>();
        Thread waiter =
                Rig.parked(
                        scheduler(),
                        () -> {
                            mutex.lock();
                            keptInterrupt.complete(Thread.interrupted());
                        });
        waiter.interrupt();
        mutex.unlock();
        assertThat(keptInterrupt.join()).isTrue();
        mutex.unlock(); // Any thread may.
        assertThat(mutex.tryLock()).isTrue();
    }

    @Test
    void aConditionWakesOneOrAll() throws Exception {
        var mutex = new Mutex();
        Condition changed = mutex.newCondition();
        assertThatThrownBy(changed::await).isInstanceOf(IllegalMonitorStateException.class);
        Chan<Integer> woken = chan(3);
        IntStream.range(0, 3)
                .forEach(i ->
                        Rig.parked(
                                scheduler(),
                                () -> {
                                    mutex.lock();
                                    changed.await();
                                    mutex.unlock();
                                    woken.send(i);
                                }));
        changed.signal();
        assertThat(woken.recv()).isZero();
        mutex.lock();
        assertThat(changed.await(5, TimeUnit.MILLISECONDS)).isFalse();
        assertThat(woken.tryRecv()).isNull();
        changed.signalAll();
        mutex.unlock();
        assertThat(List.of(woken.recv(), woken.recv())).containsExactlyInAnyOrder(1, 2);
    }

    @Test
    void onceRunsOneBlockAndTheOthersWaitForIt() {
        var once = new Once();
        var runs = new AtomicInteger();
        var all = new WaitGroup();
        for (int i = 0; i < 20; i++) {
            all.go(() -> {
                once.run(() -> {
                    sleep(millis(5));
                    runs.incrementAndGet();
                });
                assertThat(runs).hasValue(1);
            });
        }
        all.await();

        var failing = new Once();
        assertThatIOException()
                .isThrownBy(() ->
                        failing.run(() -> {
                            assertThatIllegalStateException().isThrownBy(() -> failing.run(() -> {}));
                            throw new IOException();
                        }));
        failing.run(runs::incrementAndGet);
        assertThat(runs).hasValue(1);
    }
}
