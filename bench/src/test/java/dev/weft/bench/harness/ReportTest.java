package dev.weft.bench.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.bench.Row;
import dev.weft.bench.Sample;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;

class ReportTest {
    private final Contestant weft = Contestant.of("weft", List.of());
    private final Contestant go = Contestant.of("go", List.of());
    private final Results results =
            new Results(List.of(Row.SPAWN, Row.TREE, Row.FAN, Row.POOL, Row.PARKED, Row.SPEEDUP), List.of(weft, go));

    @BeforeEach
    void fill() {
        add(Row.SPAWN, weft, 900, 40, 50, 60);
        add(Row.SPAWN, go, 400, 400);
        add(Row.TREE, weft, 200, 200);
        add(Row.TREE, go, 100, 100);
        add(Row.FAN, weft, 1, 1);
        add(Row.FAN, go, 1, 1);
        results.cell(Row.FAN, go).mishap = Results.TIMED_OUT;
        add(Row.POOL, weft, 10, 10);
        add(Row.POOL, go, 30, 30);
        add(Row.PARKED, weft, 500, 1);
        add(Row.SPEEDUP, weft, 2, 2);
        add(Row.SPEEDUP, go, 1, 1);
    }

    /** Adds a process with one warm-up that kept two cores busy. */
    private void add(Row row, Contestant who, double... figures) {
        List<Sample> samples =
                Arrays.stream(figures)
                        .mapToObj(figure -> Sample.parse(new Sample(row, figure, 10, 20).line()).orElseThrow())
                        .toList();
        results.cell(row, who).add(samples, 1);
    }

    @Test
    void showsMediansLeadsAndCosts() {
        assertThat(Report.of(results).lines())
                .contains(
                        "| spawn | ns/op | 50.0 ±10% | 400 ±0% | 8.00x |",
                        "| fan | ns/op | 1.00 ±0% | timed out | - |",
                        "| parked | bytes | 500 ±0% | - | - |",
                        "| speedup | times, 1 to 2 Ps | 2.00 ±0% | 1.00 ±0% | 2.00x |",
                        "| spawn | 50.0 | 100 | 900 | 400 | 800 | 400 |");
    }

    @Test
    void eachSuiteHasItsOwnMeanThatSaysHowManyRowsItCovers() {
        assertThat(Report.of(results))
                .contains("on 2 of the 10 throughput rows: **2.00x** in geometric mean, 0.50x at least")
                .contains("extra rows: **3.00x**");
    }

    @Test
    void aHangIsAFaultOnlyInWeft() {
        assertThat(results.hasFault()).isFalse();
        results.cell(Row.TREE, weft).mishap = Results.TIMED_OUT;
        assertThat(results.hasFault()).isTrue();
    }

    @Test
    void theChartShowsLossesAndLeavesOutWhatHasNoRatio() {
        assertThat(Chart.of(results)).contains(">8.00x<", ">0.50x<").doesNotContain(">fan<");
    }

    @Test
    void aSilentResponderHasNoLatency() {
        assertThat(Http.p99(List.of(new Load(100, 2, 0)))).isEqualTo("2.00 ±0%");
        assertThat(Http.p99(List.of(new Load(100, 2, 0), new Load(0, 0, 0)))).isEqualTo("no reply");
    }

    @Test
    void readsWrk() throws IOException {
        String output =
                """
                    Latency   1.00ms  2.00ms  3.00s   99.00%
                     90%  800.00us
                     99%    1.50s
                  Socket errors: connect 1, read 20, write 0, timeout 300
                  Non-2xx or 3xx responses: 4000
                Requests/sec:  12345.50
                """;
        assertThat(Load.parse(output)).isEqualTo(new Load(12345.5, 1500, 4321));
    }
}
