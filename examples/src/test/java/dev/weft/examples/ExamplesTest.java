package dev.weft.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.testkit.Child;

import org.junit.jupiter.api.Test;

import java.util.Arrays;
import java.util.List;

class ExamplesTest {
    @Test
    void workerPool() throws Exception {
        assertThat(output("WorkerPool"))
                .containsExactlyInAnyOrder(
                        "4 primes below 10",
                        "25 primes below 100",
                        "168 primes below 1000",
                        "1229 primes below 10000",
                        "9592 primes below 100000");
    }

    @Test
    void timeout() throws Exception {
        assertThat(output("Timeout")).containsExactly("quick service: 42", "slow service: timed out");
    }

    /** Where the ticks fall depends on the clock; that each event is flushed once, in order, does not. */
    @Test
    void batching() throws Exception {
        List<String> batches = output("Batching");
        assertThat(batches).allMatch(line -> line.matches("full \\[\\d+(, \\d+){3}]|(tick|end) \\[\\d+(, \\d+){0,2}]"));
        assertThat(Arrays.stream(String.join("", batches).split("\\D+")).skip(1).map(Integer::valueOf))
                .containsExactly(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12);
    }

    @Test
    void cancellation() throws Exception {
        assertThat(output("Cancellation"))
                .containsExactly(
                        "received 1",
                        "received 4",
                        "received 9",
                        "the generator stopped after 3",
                        "the sleep ended with DeadlineExceededException");
    }

    @Test
    void heartbeat() throws Exception {
        assertThat(output("Heartbeat"))
                .satisfiesExactly(
                        stock -> assertThat(stock).isEqualTo("stock virtual threads: 0 beats in a second"),
                        weft -> assertThat(weft).matches("Weft: [1-9]\\d* beats in a second"));
    }

    private static List<String> output(String example) throws Exception {
        Child.Result result = Launcher.runExample(example).assertSuccess();
        assertThat(result.err()).doesNotContain("Exception");
        return result.lines();
    }
}
