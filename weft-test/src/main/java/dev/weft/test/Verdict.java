package dev.weft.test;

import dev.weft.sched.Dump;
import dev.weft.sched.GoroutineInfo;

import java.util.List;
import java.util.StringJoiner;

/** Why a schedule failed, with the evidence as it stood then. */
record Verdict(long seed, Fault fault, Steps.Summary steps, List<GoroutineInfo> goroutines) {
    SimulationError toError(String warning) {
        var text = new StringJoiner("\n\n");
        text.add("Simulation failed with seed " + seed + ": " + fault.describe());
        if (!warning.isEmpty()) {
            text.add(warning);
        }
        String literal = seed + (seed == (int) seed ? "" : "L");
        text.add("Replay it with Simulation.run(" + literal + ", task) or @Simulated(seeds = " + literal + ").");
        text.add(steps.describe());
        if (!goroutines.isEmpty()) {
            text.add("Goroutines:\n" + Dump.format(goroutines));
        }
        return new SimulationError(seed, text.toString(), fault.cause());
    }
}
