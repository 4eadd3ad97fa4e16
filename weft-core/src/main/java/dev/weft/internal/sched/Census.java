package dev.weft.internal.sched;

import java.util.ArrayList;
import java.util.List;

/** What the Ms are doing, read from another thread without stopping them, and so only roughly. */
public final class Census {
    private Census() {}

    /** The strands that are on an M. */
    public static List<Strand> mounted(Engine engine) {
        var strands = new ArrayList<Strand>();
        for (M m : engine.threads.snapshot()) {
            if (m.current instanceof Strand strand && !m.scheduling) {
                strands.add(strand);
            }
        }
        return strands;
    }

    /** A number that changes whenever a goroutine starts or resumes, and when a spare M ends. */
    public static long dispatches(Engine engine) {
        long sum = 0;
        for (M m : engine.threads.snapshot()) {
            sum += m.dispatches;
        }
        return sum;
    }

    /** The scheduler's name, which its threads bear too. */
    public static String name(Engine engine) {
        return engine.name;
    }
}
