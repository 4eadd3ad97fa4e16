package dev.weft.test;

import static dev.weft.Weft.*;
import static dev.weft.test.Simulation.awaitIdle;
import static dev.weft.test.Virtual.*;

import static org.assertj.core.api.Assertions.*;

import dev.weft.Weft;
import dev.weft.chan.Chan;
import dev.weft.chan.Selected;
import dev.weft.internal.sched.Engine;
import dev.weft.sync.WaitGroup;

import org.junit.jupiter.api.Test;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Weft's sleeps, alarms and tickers. */
class TimersTest {
    private static final List<Duration> DUE_AT_ONCE = List.of(Duration.ZERO, seconds(-1), HUGE.negated());
    private static final List<Duration> NEVER = List.of(HUGE, Duration.ofNanos(Long.MAX_VALUE));

    @Simulated(schedules = 1)
    void sleepTakesExactlyItsTime() {
        DUE_AT_ONCE.forEach(Weft::sleep);
        assertThat(elapsed()).isZero();
        sleep(Duration.ofNanos(1));
        for (int day = 0; day < 365; day++) {
            sleep(Duration.ofDays(1));
        }
        assertThat(elapsed()).isEqualTo(Duration.ofDays(365).plusNanos(1));
    }

    @Simulated(schedules = 10)
    void sleepersWakeOnTimeWhileOthersAreWithdrawn() {
        var random = new Random(7);
        var group = new WaitGroup();
        for (int i = 0; i < 300; i++) {
            int own = 1 + random.nextInt(100);
            int other = 1 + random.nextInt(100);
            group.go(() -> {
                select(after(seconds(own)), after(seconds(other)));
                assertThat(now()).isEqualTo(at(Math.min(own, other)));
            });
        }
        group.await();
        assertThat(Engine.current().timers.size()).isZero();
    }

    @Simulated
    void anInterruptEndsASleepAndFreesItsTimer() throws Exception {
        for (Duration time : List.of(CENTURY, HUGE)) {
            Thread self = Thread.currentThread();
            afterFunc(SECOND, self::interrupt);
            assertThatThrownBy(() -> sleep(time)).isInstanceOf(CancellationException.class);
            assertThat(Thread.interrupted()).isTrue();
            assertThat(Engine.current().timers.size()).isZero();
        }
        sleep(SECOND);
        assertThat(now()).isEqualTo(at(3));
    }

    @Simulated
    void aTimerThatLostARaceDoesNotCutTheNextSleepShort() {
        Thread self = Thread.currentThread();
        var interrupter =
                async(() -> {
                    sleep(SECOND);
                    self.interrupt();
                    return true;
                });
        Throwable _ = catchThrowable(() -> sleep(SECOND));
        while (!interrupter.isDone()) {
            gosched();
        }
        Thread.interrupted();
        sleep(SECOND);
        assertThat(now()).isEqualTo(at(2));
    }

    @Simulated
    void afterTicksOnceWithTheTimeAtWhichItWasDue() {
        var early = after(SECOND);
        var late = after(seconds(5));
        assertThat(early.tryRecv()).isNull();
        assertThat(early.size()).isZero();
        assertThat(late.recv()).isEqualTo(at(5));
        assertThat(early.size()).isOne();
        assertThat(early.recv()).isEqualTo(at(1));
        assertThat(select(early, late, after(CENTURY))).isInstanceOf(Selected.Third.class);
    }

    @Simulated
    void zeroAndNegativeDelaysAreDueAtOnce() {
        for (Duration delay : DUE_AT_ONCE) {
            assertThat(after(delay).tryRecv()).isEqualTo(START);
            assertThat(select(alarm(delay), otherwise())).isInstanceOf(Selected.First.class);
            Chan<Instant> ran = chan();
            afterFunc(delay, () -> ran.send(now()));
            assertThat(ran.recv()).isEqualTo(START);
        }
    }

    @Simulated
    void hugeDelaysAreNeverDue() {
        for (Duration delay : NEVER) {
            var alarm = afterFunc(delay, () -> fail("ran"));
            assertThat(select(after(delay), ticker(delay), alarm, after(CENTURY))).isInstanceOf(Selected.Fourth.class);
            assertThat(alarm.stop()).isTrue();
        }
    }

    @Test
    void aSleepForEverIsADeadlock() {
        assertThat(failureOf(() -> sleep(HUGE))).hasMessageContainingAll("deadlock", "[sleep]");
    }

    @Simulated
    void stopLeavesNoStaleTick() {
        var alarm = alarm(SECOND);
        sleep(seconds(2));
        assertThat(alarm.stop()).isTrue();
        assertThat(alarm.stop()).isFalse();
        assertThat(select(alarm, after(CENTURY))).isInstanceOf(Selected.Second.class);
    }

    @Simulated
    void resetLeavesNoStaleTickAndWorksAgainAndAgain() {
        var alarm = alarm(SECOND);
        sleep(seconds(2));
        assertThat(alarm.reset(seconds(3))).isTrue();
        assertThat(alarm.recv()).isEqualTo(at(5));
        assertThat(alarm.reset(SECOND)).isFalse();
        assertThat(alarm.recv()).isEqualTo(at(6));
        assertThat(alarm.stop()).isFalse();
    }

    @Simulated
    void resetMovesAWaitingReceiversTick() {
        for (int delay : new int[] {1, 20}) {
            var alarm = alarm(seconds(10));
            var tick = async(alarm::recv);
            sleep(SECOND);
            Instant due = now().plusSeconds(delay);
            alarm.reset(seconds(delay));
            assertThat(tick.await()).isEqualTo(due).isEqualTo(now());
        }
    }

    @Simulated(schedules = 300)
    void eitherStopWinsOrTheTickArrives() {
        var alarm = alarm(SECOND);
        var tick = async(alarm::recv);
        sleep(SECOND);
        boolean stopped = alarm.stop();
        sleep(SECOND);
        alarm.close();
        assertThat(tick.await()).isEqualTo(stopped ? null : at(1));
    }

    @Simulated(schedules = 300)
    void eitherResetWinsOrTheTickArrives() {
        var alarm = alarm(SECOND);
        var tick = async(alarm::recv);
        sleep(SECOND);
        boolean moved = alarm.reset(SECOND);
        assertThat(tick.await()).isEqualTo(at(moved ? 2 : 1));
    }

    @Simulated
    void oneOfManyReceiversGetsTheTickAndCloseFreesTheRest() {
        var alarm = alarm(SECOND);
        var ticks = Stream.generate(() -> async(alarm::recv)).limit(3).toList();
        sleep(seconds(2));
        alarm.close();
        alarm.close();
        assertThat(ticks.stream().map(tick -> tick.await()).filter(Objects::nonNull)).containsExactly(at(1));
        assertThat(alarm.isDrained()).isTrue();
        assertThat(alarm.stop()).isFalse();
        assertThatIllegalStateException().isThrownBy(() -> alarm.reset(SECOND));
    }

    @Simulated(schedules = 300)
    void aSelectThatTakesAnotherCaseLeavesTheTick() {
        var first = alarm(SECOND);
        var second = alarm(SECOND);
        var other = select(first, second) instanceof Selected.First(_) ? second : first;
        assertThat(other.recv()).isEqualTo(at(1));
        assertThat(Engine.current().timers.size()).isZero();
    }

    @Simulated(schedules = 300)
    void aTickThatIsDueIsReadyAfterASleepThatEndsWithIt() {
        var alarm = alarm(SECOND);
        sleep(SECOND);
        assertThat(alarm.tryRecv()).isEqualTo(at(1));
    }

    @Simulated
    void afterFuncRunsOnceForEachSetting() {
        var runs = new ArrayList<Instant>();
        var alarm = afterFunc(SECOND, () -> runs.add(now()));
        sleep(seconds(2));
        assertThat(alarm.reset(SECOND)).isFalse();
        assertThat(alarm.reset(seconds(2))).isTrue();
        sleep(seconds(10));
        alarm.reset(SECOND);
        assertThat(alarm.stop()).isTrue();
        alarm.reset(SECOND);
        alarm.close();
        sleep(CENTURY);
        assertThat(runs).containsExactly(at(1), at(4));
    }

    @Simulated(schedules = 300)
    void eitherStopWinsOrTheTaskRuns() {
        var runs = new AtomicInteger();
        var alarm = afterFunc(SECOND, runs::incrementAndGet);
        sleep(SECOND);
        boolean stopped = alarm.stop();
        sleep(SECOND);
        assertThat(runs).hasValue(stopped ? 0 : 1);
    }

    @Test
    void aFailureOfAfterFuncsTaskIsReported() {
        assertThat(failureOf(() -> afterFunc(Duration.ZERO, () -> Integer.parseInt("x"))))
                .hasCauseInstanceOf(NumberFormatException.class);
    }

    @Simulated
    void aSlowReceiverFindsOneTickAndNoDrift() {
        try (var ticker = ticker(seconds(10))) {
            assertThat(ticker.recv()).isEqualTo(at(10));
            sleep(seconds(35));
            assertThat(ticker.recv()).isEqualTo(at(20));
            assertThat(ticker.tryRecv()).isNull();
            assertThat(ticker.stream().limit(2)).containsExactly(at(50), at(60));
        }
    }

    @Simulated
    void aTickerStopsAndStartsAgainWithNoStaleTick() {
        var ticker = ticker(SECOND);
        sleep(seconds(3));
        assertThat(ticker.reset(seconds(10))).isTrue();
        assertThat(ticker.recv()).isEqualTo(at(13));
        sleep(seconds(11));
        assertThat(ticker.stop()).isTrue();
        assertThat(ticker.stop()).isFalse();
        assertThat(select(ticker, after(seconds(76)))).isInstanceOf(Selected.Second.class);
        assertThat(ticker.reset(seconds(2))).isFalse();
        assertThat(ticker.stream().limit(2)).containsExactly(at(102), at(104));
    }

    @Simulated
    void receiversShareTicksAndCloseEndsTheirLoops() {
        var ticks = new ArrayList<Instant>();
        var group = new WaitGroup();
        try (var ticker = ticker(SECOND)) {
            group.go(() -> ticker.forEach(ticks::add));
            group.go(() -> ticker.forEach(ticks::add));
            sleep(seconds(3));
            awaitIdle();
        }
        group.await();
        assertThat(ticks).containsExactly(at(1), at(2), at(3));
    }

    @Simulated(schedules = 1, steps = 10)
    void aTickerThatNobodyReadsCostsNothing() {
        var ticker = ticker(Duration.ofNanos(1));
        sleep(CENTURY);
        assertThat(ticker.recv()).isEqualTo(START.plusNanos(1));
    }

    @Simulated(schedules = 1)
    void badArgumentsAreNamed() {
        for (Duration period : DUE_AT_ONCE) {
            assertThatIllegalArgumentException().isThrownBy(() -> ticker(period)).withMessageContaining("period");
        }
        var ticker = ticker(SECOND);
        assertThatIllegalArgumentException().isThrownBy(() -> ticker.reset(Duration.ZERO));
        assertThat(ticker.recv()).isEqualTo(at(1));
        assertThatNullPointerException().isThrownBy(() -> sleep(null)).withMessage("duration");
        assertThatNullPointerException().isThrownBy(() -> after(null)).withMessage("delay");
        assertThatNullPointerException().isThrownBy(() -> afterFunc(SECOND, null)).withMessage("task");
    }
}
