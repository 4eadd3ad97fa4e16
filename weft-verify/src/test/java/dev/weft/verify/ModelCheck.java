package dev.weft.verify;

import dev.weft.internal.sched.RingModel;
import dev.weft.internal.sched.SchedulerRaces;

import org.jetbrains.lincheck.Lincheck;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntConsumer;

/**
 * Explores interleavings of the production classes with Lincheck. Arguments: how many for each check, then any names to
 * run alone. It needs a JVM of its own with {@link #JVM_OPTIONS}: Lincheck rewrites classes and stops the clock, so the
 * spins that Weft bounds by time must be off, as they are on one processor. So must the hints that depend on thread
 * ids, which differ in each run.
 */
final class ModelCheck {
    static final List<String> JVM_OPTIONS =
            List.of("-XX:ActiveProcessorCount=1", "-XX:TieredStopAtLevel=1", "-XX:+EnableDynamicAgentLoading");
    private static final int INTERLEAVINGS_PER_SCENARIO = 100;

    private ModelCheck() {}

    public static void main(String[] args) {
        Map<String, IntConsumer> checks = new TreeMap<>();
        checks.put("ringModel", count -> linearizable(RingModel.class, RingModel.Sequential.class, count));
        checks.put("channelModel", count -> linearizable(Models.Channel.class, Models.Channel.Sequential.class, count));
        checks.put("lockModel", count -> linearizable(Models.Locks.class, Models.Locks.Sequential.class, count));
        checks.put("countModel", count -> linearizable(Models.Count.class, Models.Count.Sequential.class, count));
        checks.put("timerModel", count -> linearizable(Models.Timer.class, Models.Timer.Sequential.class, count));
        for (Map<String, Runnable> races : List.of(SchedulerRaces.ALL, Races.ALL)) {
            races.forEach((name, race) -> checks.put(name, count -> Lincheck.runConcurrentTest(count, race)));
        }
        for (String name : args.length > 1 ? List.of(args).subList(1, args.length) : checks.keySet()) {
            checks.get(name).accept(Integer.parseInt(args[0]));
            System.out.println(name + " passed");
        }
    }

    private static void linearizable(Class<?> real, Class<?> model, int interleavings) {
        new ModelCheckingOptions()
                .sequentialSpecification(model)
                .threads(2)
                .actorsBefore(3)
                .actorsPerThread(3)
                .actorsAfter(2)
                .iterations(Math.max(1, interleavings / INTERLEAVINGS_PER_SCENARIO))
                .invocationsPerIteration(INTERLEAVINGS_PER_SCENARIO)
                .minimizeFailedScenario(false)
                .check(real);
    }
}
