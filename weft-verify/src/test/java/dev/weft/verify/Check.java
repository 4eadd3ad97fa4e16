package dev.weft.verify;

import dev.weft.internal.net.PollerExhaustion;
import dev.weft.internal.sched.Carriers;
import dev.weft.internal.sched.Faults;
import dev.weft.internal.sched.FirstUses;
import dev.weft.testkit.Child;

import java.util.ArrayList;
import java.util.List;

/** One of this module's programs, with the JVM options and arguments for a run. It passes if it exits with zero. */
record Check(Class<?> main, List<String> options, List<Object> arguments) {
    private static final List<String> SMALL_HEAP = List.of("-Xmx16m", "-XX:+UseSerialGC");

    static Check model(int interleavings, String name) {
        return new Check(ModelCheck.class, ModelCheck.JVM_OPTIONS, List.of(interleavings, name));
    }

    static Check fault(String name) {
        return new Check(Faults.class, List.of(), List.of(name));
    }

    static Check overflow(String name) {
        return new Check(Overflows.class, List.of(), List.of(1, name));
    }

    static Check exhaustion(String name) {
        return new Check(Exhaustion.class, SMALL_HEAP, List.of(name));
    }

    static Check stage(String name) {
        return new Check(StageExhaustion.class, SMALL_HEAP, List.of(name));
    }

    static Check heir(String name) {
        return new Check(LateHeir.class, SMALL_HEAP, List.of(name));
    }

    static Check poller(String name) {
        return new Check(PollerExhaustion.class, SMALL_HEAP, List.of(name));
    }

    static Check firstUse(String name) {
        return new Check(FirstUses.class, SMALL_HEAP, List.of(name));
    }

    static Check carrier(String name) {
        return new Check(Carriers.class, List.of(), List.of(name));
    }

    static Check randomPrograms(int lastSeed) {
        return new Check(RandomProgram.class, List.of(), List.of(1, lastSeed, 1));
    }

    Child child(String classPath, String... moreOptions) {
        var words = new ArrayList<Object>(options);
        words.addAll(List.of(moreOptions));
        words.addAll(List.of(Child.ADD_OPENS, "-cp", classPath, main.getName()));
        words.addAll(arguments);
        return Child.java(words.toArray());
    }

    /**
     * Whether the output tells of a fault. Lincheck also gives up, with no interleaving, on an overloaded machine, and
     * reports a hang if it cannot repeat a run.
     */
    boolean foundFault(String output) {
        return main == ModelCheck.class
                ? output.contains("interleaving leads to the error") && !output.contains("Cannot reproduce")
                : output.contains("Exception in thread") || output.contains("has hung");
    }

    Child child() {
        return child(System.getProperty("java.class.path"));
    }

    @Override
    public String toString() {
        return main.getSimpleName() + arguments;
    }
}
