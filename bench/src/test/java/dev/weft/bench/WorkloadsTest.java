package dev.weft.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.bench.goroutines.WeftRunner;
import dev.weft.bench.threads.ThreadsRunner;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

import java.time.Duration;
import java.util.Arrays;
import java.util.stream.Stream;

/** Each workload checks its own result and throws if it is wrong. */
class WorkloadsTest {
    private static final Size TINY = new Size(0.002, Duration.ofMillis(20));

    @ParameterizedTest
    @EnumSource
    void weftPassesTheCheckOf(Row row) throws Exception {
        run(new WeftRunner(), row);
    }

    @ParameterizedTest
    @MethodSource("rowsThatStockThreadsFinish")
    void stockThreadsPassTheCheckOf(Row row) throws Exception {
        run(new ThreadsRunner(), row);
    }

    static Stream<Row> rowsThatStockThreadsFinish() {
        return Arrays.stream(Row.values())
                .filter(row -> row != Row.HOGS && row != Row.BLOCKERS)
                .filter(row -> new ThreadsRunner().find(row) != null);
    }

    private static void run(Runner runner, Row row) throws Exception {
        assertThat(runner.run(runner.find(row), TINY)).isFinite();
    }

    @Test
    void aWrongResultReachesTheCaller() {
        Workload wrong =
                _ -> {
                    Work.checkAllOnce(new byte[] {1, 2});
                    return 0;
                };
        assertThatThrownBy(() -> new WeftRunner().run(wrong, TINY)).hasMessageContaining("wrong result: 2, want 1");
    }
}
