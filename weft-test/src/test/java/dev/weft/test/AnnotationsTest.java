package dev.weft.test;

import static dev.weft.Weft.*;
import static dev.weft.test.Virtual.*;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectMethod;

import dev.weft.chan.Chan;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInfo;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

class AnnotationsTest {
    private static final List<String> CALLS = new CopyOnWriteArrayList<>();

    /** Its fixtures start a goroutine and end it, so every test here would leak if they ran anywhere else. */
    @Disabled("Some fail on purpose; the enclosing class runs them")
    @NoLeaks
    static class Samples {
        private Chan<Boolean> stop;

        @BeforeEach
        void start(TestInfo info) {
            CALLS.add("before " + info.getDisplayName());
            stop = chan();
            go(stop::recv);
        }

        @AfterEach
        void end() {
            stop.close();
            CALLS.add("after");
        }

        @Simulated(schedules = 2)
        void sleeps() {
            sleep(CENTURY);
            CALLS.add("slept until " + now());
        }

        @Simulated(seeds = 77)
        void fails() throws IOException {
            throw new IOException("on purpose");
        }

        @Simulated
        void assumes() {
            assumeTrue(false);
        }

        @Test
        void tidy() {
            go(stop::recv);
        }

        @Test
        @NoLeaks(patienceMillis = 100)
        void leaks() {
            go("forgotten", () -> chan().recv());
        }

        @TestFactory
        @NoLeaks(patienceMillis = 100)
        List<DynamicTest> leaksInAFactory() {
            go("forgotten", () -> chan().recv());
            return List.of();
        }

        @Test
        void throwsChecked() throws IOException {
            throw new IOException("on purpose");
        }
    }

    @Test
    void fixturesRunInsideEachSchedule() {
        assertThat(execute("sleeps").getStatus()).isEqualTo(TestExecutionResult.Status.SUCCESSFUL);
        String slept = "slept until " + START.plus(CENTURY);
        assertThat(CALLS).containsExactly("before sleeps()", slept, "after", "before sleeps()", slept, "after");
    }

    @Test
    void aChosenSeedRunsAlone() {
        assertThat(execute("fails").getThrowable().orElseThrow())
                .hasMessageContaining("seed 77")
                .hasCauseInstanceOf(IOException.class);
        assertThat(CALLS).containsExactly("before fails()", "after");
    }

    @Test
    void aFailedAssumptionAborts() {
        assertThat(execute("assumes").getStatus()).isEqualTo(TestExecutionResult.Status.ABORTED);
    }

    @Test
    void theLeakCheckFailsOnlyALeak() {
        assertThat(execute("tidy").getStatus()).isEqualTo(TestExecutionResult.Status.SUCCESSFUL);
        assertThat(execute("leaks").getThrowable().orElseThrow())
                .hasMessageContainingAll("left goroutines behind", "forgotten #");
        assertThat(execute("throwsChecked").getThrowable().orElseThrow()).isInstanceOf(IOException.class);
    }

    @Test
    void theLeakCheckCoversATestFactory() {
        assertThat(execute("leaksInAFactory").getThrowable().orElseThrow()).hasMessageContaining("forgotten #");
    }

    private static TestExecutionResult execute(String method) {
        CALLS.clear();
        var results = new ArrayList<TestExecutionResult>();
        LauncherFactory.create()
                .execute(
                        LauncherDiscoveryRequestBuilder.request()
                                .selectors(selectMethod(Samples.class, method))
                                .configurationParameter("junit.jupiter.conditions.deactivate", "*DisabledCondition")
                                .build(),
                        new TestExecutionListener() {
                            @Override
                            public void executionFinished(TestIdentifier test, TestExecutionResult result) {
                                if (test.getSource().orElse(null) instanceof MethodSource) {
                                    results.add(result);
                                }
                            }
                        });
        assertThat(results).hasSize(1);
        return results.getFirst();
    }
}
