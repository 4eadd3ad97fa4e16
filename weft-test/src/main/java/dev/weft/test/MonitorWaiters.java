package dev.weft.test;

import dev.weft.internal.sched.Controls;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Goroutines that wait at {@code synchronized}, or in {@code Object.wait} and so soon may. The JDK's own wake-ups for
 * them come from another thread, at no fixed step, and are ignored. Instead each tries its monitor again whenever
 * another goroutine has moved, so the seed alone decides who gets it.
 *
 * <p>A goroutine that enters one monitor and blocks at another looks like one that has not moved. So before they count
 * as stuck, all get some more rounds of tries.
 */
final class MonitorWaiters {
    private static final int SPARE_ROUNDS = 16;

    /** For each, the value of {@code moves} when it last tried. */
    private final Map<Actor, Long> tried = new LinkedHashMap<>();

    private long moves;
    private int spareRounds;

    void add(Actor actor) {
        tried.put(actor, moves);
    }

    /** Says whether the actor was here. */
    boolean remove(Actor actor) {
        return !tried.isEmpty() && tried.remove(actor) != null;
    }

    boolean isAtMonitor(Actor actor) {
        return !tried.isEmpty()
                && tried.containsKey(actor)
                && actor.strand != null
                && Controls.isAtMonitor(actor.strand);
    }

    /** Notes that a goroutine has moved, and so may have left a monitor. */
    void moved() {
        moves++;
        spareRounds = SPARE_ROUNDS;
    }

    /** When nothing else can run: says whether it has called for another round. */
    boolean tryOnceMore() {
        if (spareRounds == 0 || tried.isEmpty()) {
            return false;
        }
        spareRounds--;
        moves++;
        return true;
    }

    void forEachDueToTry(Consumer<Actor> action) {
        if (!tried.isEmpty()) {
            tried.forEach((actor, when) -> {
                if (when != moves && isAtMonitor(actor)) {
                    action.accept(actor);
                }
            });
        }
    }
}
