package dev.weft.test;

import dev.weft.internal.sched.Controls;
import dev.weft.internal.sched.Strand;
import dev.weft.internal.sched.WaitReason;

import org.jspecify.annotations.Nullable;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;

/**
 * The monitors of a goroutine that is off the M, which stay the same until it runs.
 *
 * <p>Invariant: where the JVM does not say which monitor a goroutine waits for, any that it has entered may be the one.
 * So a monitor that is held inside the simulation is never taken for one that is held outside.
 */
final class MonitorUse {
    private final Set<Object> entered = Collections.newSetFromMap(new IdentityHashMap<>(2));
    private final @Nullable Object awaited;

    /** Whether {@code entered} may have one that {@code Object.wait} has let go of. */
    private final boolean vague;

    MonitorUse(Strand strand) {
        Object named = Controls.inspectMonitors(strand, entered); // Not named once Object.wait has been compiled.
        boolean inferred = named == null && entered.size() == 1 && Controls.isAtMonitor(strand);
        awaited = inferred ? entered.iterator().next() : named;
        entered.remove(awaited); // Object.wait has let go of it.
        vague = awaited == null && strand.reason() == WaitReason.NONE && !Controls.hasYielded(strand);
    }

    /** Whether this goroutine is known to hold the monitor that the other waits for. */
    boolean blocks(MonitorUse other) {
        return !vague && other.awaited != null && entered.contains(other.awaited);
    }

    /** Whether this goroutine may hold the monitor that the other waits for. */
    boolean mayBlock(MonitorUse other) {
        return other.awaited != null ? entered.contains(other.awaited) : !Collections.disjoint(entered, other.entered);
    }
}
