package dev.weft.test;

import static dev.weft.Weft.*;
import static dev.weft.test.Virtual.*;

import static org.assertj.core.api.Assertions.*;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.weft.internal.sched.Engine;
import dev.weft.sync.Mutex;
import dev.weft.sync.RWMutex;

import java.util.Date;
import java.util.concurrent.locks.Condition;

/** The timed waits of Weft's locks and conditions. */
class TimedLockTest {
    @Simulated
    void tryLockGivesUpOnTime() throws Exception {
        var lock = new Mutex();
        assertThat(lock.tryLock(-1, SECONDS)).isTrue();
        assertThat(lock.tryLock(0, SECONDS)).isFalse();
        assertThat(lock.tryLock(Long.MIN_VALUE, DAYS)).isFalse();
        assertThat(elapsed()).isZero();
        assertThat(lock.tryLock(3, SECONDS)).isFalse();
        assertThat(now()).isEqualTo(at(3));
        afterFunc(SECOND, lock::unlock);
        assertThat(lock.tryLock(3, SECONDS)).isTrue();
        assertThat(now()).isEqualTo(at(4));
        assertThat(Engine.current().timers.size()).isZero();
        afterFunc(CENTURY, lock::unlock);
        assertThat(lock.tryLock(Long.MAX_VALUE, DAYS)).isTrue();
    }

    @Simulated(schedules = 300)
    void aTimeOutThatRacesWithUnlockPassesTheLockOn() throws Exception {
        var lock = new Mutex();
        lock.lock();
        go(() -> {
            if (lock.tryLock(1, SECONDS)) {
                lock.unlock();
            }
        });
        afterFunc(SECOND, lock::unlock);
        Simulation.awaitIdle();
        assertThat(lock.tryLock(5, SECONDS)).isTrue();
        assertThat(now()).isEqualTo(at(1));
    }

    @Simulated
    void beingOvertakenDoesNotExtendTheWait() throws Exception {
        var lock = new Mutex();
        lock.lock();
        afterFunc(
                SECOND,
                () -> {
                    lock.unlock();
                    boolean _ = lock.tryLock();
                });
        boolean got = lock.tryLock(3, SECONDS);
        assertThat(now()).isEqualTo(at(got ? 1 : 3));
    }

    @Simulated
    void aWriterThatGivesUpLetsReadersIn() throws Exception {
        var lock = new RWMutex();
        lock.readLock().lock();
        var writer = async(() -> lock.writeLock().tryLock(2, SECONDS));
        Simulation.awaitIdle();
        assertThat(lock.readLock().tryLock(1, SECONDS)).isFalse();
        assertThat(lock.readLock().tryLock(5, SECONDS)).isTrue();
        assertThat(now()).isEqualTo(at(2));
        assertThat(writer.await()).isFalse();
    }

    @Simulated
    void anInterruptEndsATimedWait() {
        var lock = new Mutex();
        lock.lock();
        afterFunc(SECOND, Thread.currentThread()::interrupt);
        assertThatThrownBy(() -> lock.tryLock(1, DAYS)).isInstanceOf(InterruptedException.class);
        afterFunc(SECOND, Thread.currentThread()::interrupt);
        assertThatThrownBy(() -> lock.newCondition().await(1, DAYS)).isInstanceOf(InterruptedException.class);
        assertThat(Thread.interrupted()).isFalse();
        assertThat(lock.tryLock()).isFalse();
        assertThat(now()).isEqualTo(at(2));
    }

    @Simulated
    void aConditionTimesOutHoldingTheLock() throws Exception {
        var lock = new Mutex();
        Condition never = lock.newCondition();
        lock.lock();
        assertThat(never.await(0, SECONDS)).isFalse();
        assertThat(never.awaitNanos(Long.MIN_VALUE)).isNotPositive();
        assertThat(never.awaitUntil(new Date(Long.MIN_VALUE))).isFalse();
        assertThat(elapsed()).isZero();
        assertThat(never.await(1, SECONDS)).isFalse();
        assertThat(never.awaitNanos(SECOND.toNanos())).isZero();
        assertThat(never.awaitUntil(Date.from(at(5)))).isFalse();
        assertThat(now()).isEqualTo(at(5));
        assertThat(lock.tryLock()).isFalse();
    }

    @Simulated
    void aSignalEndsATimedWait() throws Exception {
        var lock = new Mutex();
        Condition changed = lock.newCondition();
        lock.lock();
        afterFunc(SECOND, changed::signal);
        assertThat(changed.awaitNanos(seconds(3).toNanos())).isEqualTo(seconds(2).toNanos());
        afterFunc(CENTURY, changed::signalAll);
        assertThat(changed.awaitUntil(new Date(Long.MAX_VALUE))).isTrue();
    }

    @Simulated(schedules = 300)
    void aSignalThatRacesWithATimeOutIsNotLost() throws Exception {
        var lock = new Mutex();
        Condition changed = lock.newCondition();
        var hasty = async(() -> signalled(lock, changed, 1));
        Simulation.awaitIdle();
        afterFunc(SECOND, changed::signal);
        assertThat(signalled(lock, changed, 2)).isNotEqualTo(hasty.await());
    }

    private static boolean signalled(Mutex lock, Condition condition, int seconds) throws InterruptedException {
        lock.lock();
        try {
            return condition.await(seconds, SECONDS);
        } finally {
            lock.unlock();
        }
    }
}
