package dev.weft.verify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.internal.sched.Faults;
import dev.weft.testkit.Child;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.nio.file.Files;
import java.time.Duration;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;

/** The part of each check that every build runs. The {@code run} script has the long forms. */
@Timeout(value = 5, unit = TimeUnit.MINUTES)
class QuickChecksTest {
    private static final Duration LIMIT = Duration.ofMinutes(4);

    static LongStream seeds() {
        return LongStream.rangeClosed(1, 60);
    }

    static Iterable<String> faults() {
        return new TreeSet<>(Faults.ALL.keySet());
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void randomProgramLosesNothing(long seed) throws Exception {
        assertThat(new RandomProgram(seed, 1).run()).isPositive();
    }

    @ParameterizedTest
    @MethodSource("faults")
    void schedulerSurvives(String fault) throws Exception {
        Faults.ALL.get(fault).run();
    }

    @Test
    void overflowLeavesNothingHalfDone() throws Exception {
        Child.jvm(Overflows.class).args(1).timeout(LIMIT).run().assertSuccess();
    }

    /** The interpreter needs the most stack to link a call. */
    @Test
    void firstWakeUpSurvivesAFullStack() throws Exception {
        Child.jvm(Overflows.class, "-Xint").args(1, "send").timeout(LIMIT).run().assertSuccess();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "run",
                "async",
                "produce",
                "waitGroup",
                "group",
                "carry",
                "go",
                "defer",
                "send",
                "timedWait",
                "sleep",
                "wait",
                "reset",
                "tick",
                "handOver",
                "take",
                "close",
                "unlock",
                "done",
                "cancel",
                "settle",
                "noScheduler"
            })
    void fullHeapLosesNothing(String operation) throws Exception {
        Check.exhaustion(operation).child().timeout(LIMIT).run().assertSuccess();
    }

    @ParameterizedTest
    @ValueSource(strings = {"cancel", "fail", "succeed", "dependants"})
    void futuresHearOfAPromiseWithTheHeapFull(String outcome) throws Exception {
        Check.stage(outcome).child().timeout(LIMIT).run().assertSuccess();
    }

    @ParameterizedTest
    @ValueSource(strings = {"future", "callback", "member"})
    void workWaitsForTheDefaultSchedulerToHaveMemory(String work) throws Exception {
        Check.heir(work).child().timeout(LIMIT).run().assertSuccess();
    }

    @ParameterizedTest
    @ValueSource(strings = {"offer", "leave", "register", "deliver", "close"})
    void pollerLosesNoChangeWithTheHeapFull(String step) throws Exception {
        Check.poller(step).child().timeout(LIMIT).run().assertSuccess();
    }

    @ParameterizedTest
    @ValueSource(strings = {"batchStaysMounted", "socketCallLeftUnfinished", "timeoutFails"})
    void goroutineLeavesItsCarrierInOrder(String check) throws Exception {
        Check.carrier(check).child().timeout(LIMIT).run().assertSuccess();
    }

    @ParameterizedTest
    @ValueSource(strings = {"probe", "halfProbe", "handles", "deadline", "cancel"})
    void firstUseWithTheHeapFullBreaksNothingForGood(String step) throws Exception {
        Check.firstUse(step).child().timeout(LIMIT).run().assertSuccess();
    }

    @Test
    void someInterleavingsAreRight() throws Exception {
        Child.jvm(ModelCheck.class, ModelCheck.JVM_OPTIONS.toArray(String[]::new))
                .args(
                        100,
                        "overflowAndSteal",
                        "sleepAndReorder",
                        "retakeAndPush",
                        "selectTakesOne",
                        "mutex",
                        "removeTwice")
                .timeout(LIMIT)
                .run()
                .assertSuccess();
    }

    @ParameterizedTest
    @EnumSource
    void mutationStillApplies(Mutation mutation) throws Exception {
        assertThat(mutation.apply()).isNotEqualTo(Files.readString(mutation.source()));
    }
}
