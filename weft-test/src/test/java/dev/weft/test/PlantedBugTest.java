package dev.weft.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weft.testkit.Child;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PlantedBugTest {
    @ParameterizedTest
    @EnumSource
    void isFoundAndReplays(PlantedBug bug) {
        var found = assertThrows(SimulationError.class, () -> Simulation.explore(1_000, bug.broken()));
        assertThat(found).hasMessageContaining(bug.symptom).hasMessageContaining("PlantedBug.java:");
        var replayed = assertThrows(SimulationError.class, () -> Simulation.run(found.seed(), bug.broken()));
        assertThat(replayed).hasMessage(found.getMessage());
    }

    @ParameterizedTest
    @EnumSource
    void fixedTwinPasses(PlantedBug bug) {
        Simulation.explore(1_000, bug.fixed());
    }

    @Test
    void benchmarkReportsEveryBug() throws Exception {
        String out = Child.jvm(SimulationBenchmark.class).args("1", "100").run().assertSuccess().out();
        assertThat(out).contains("schedules a second").doesNotContain("none");
        assertThat(out.lines().filter(line -> line.matches("\\| [a-z ]+ \\| [01] \\| \\d+ \\|")))
                .hasSameSizeAs(PlantedBug.values());
    }
}
