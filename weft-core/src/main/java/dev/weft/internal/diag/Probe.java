package dev.weft.internal.diag;

import dev.weft.internal.jdk.Lifeline;
import dev.weft.internal.sched.Director;
import dev.weft.internal.sched.Engine;
import dev.weft.internal.sched.Registry;
import dev.weft.internal.sched.Strand;
import dev.weft.internal.sched.WaitReason;

import java.lang.management.ManagementFactory;
import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongConsumer;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;

import javax.management.JMException;
import javax.management.ObjectName;

/**
 * The proof that goroutines are stuck. Whoever can wake a goroutine can reach it: through a channel or lock, a timer, a
 * poller or its thread. So the registry lets go of the parked ones, and those that a collection finds unreachable can
 * never run again.
 *
 * <p>Invariants. Where a {@link Lifeline} works, {@link #stuck} loses no goroutine: dumps still show it, {@code close}
 * still interrupts it, no {@code Cleaner} runs for what it holds, and no stack need be noted beforehand. Elsewhere only
 * {@link #discard} can give the proof. During a collection no frame here holds a strand, which is why the steps are
 * separate methods. Both are called within {@link #exclusively}, whose lock Ms never take.
 */
public final class Probe {
    private static final ReentrantLock LOCK = new ReentrantLock();

    private record Held(Registry.Loosened weak, Lifeline<Strand> lifeline) {}

    private record Released(long id, Registry.Loosened weak, PhantomReference<Strand> phantom) {}

    private Probe() {}

    /**
     * The strands that can never wake. Costs one full collection, and a second if there are any: a finalizer that the
     * first set off might wake them, and by the second it has either done so or holds them.
     *
     * @throws UnsupportedOperationException if the JVM will not collect
     */
    public static List<Strand> stuck(Engine engine) {
        Set<Long> suspects = suspects(engine);
        return suspects.isEmpty() ? List.of() : unreachable(engine, suspects::contains);
    }

    /**
     * Lets the collector take those of the candidates that can never wake, writes them off, and adds their ids to
     * {@code gone}. One that only a finalizer can reach leaves the registry but is not reported.
     *
     * @throws UnsupportedOperationException if the JVM will not collect
     */
    public static void discard(Engine engine, Predicate<Strand> candidate, LongConsumer gone) {
        var released = new ArrayList<Released>();
        try {
            release(engine, candidate, released);
            if (!released.isEmpty()) {
                collect();
            }
        } finally {
            for (Released each : released) {
                Strand survivor = each.weak().get();
                if (each.weak().restore(survivor) && survivor == null && each.phantom().refersTo(null)) {
                    engine.writeOff(1);
                    gone.accept(each.id());
                }
            }
        }
    }

    /** Runs {@code action} while no probe is hiding strands from the registry's readers. */
    public static void exclusively(Runnable action) {
        if (Director.current() != null) { // It runs one thing at a time, and must not wait for other threads.
            action.run();
            return;
        }
        LOCK.lock();
        try {
            action.run();
        } finally {
            LOCK.unlock();
        }
    }

    /** Whether the strand is parked with no end that is known. Sleeping for ever is taken to be meant. */
    public static boolean mayBeStuck(Strand strand) {
        return strand.thread().getState() == Thread.State.WAITING
                && strand.reason() != WaitReason.SLEEP
                && strand.reason() != WaitReason.NETWORK;
    }

    private static Set<Long> suspects(Engine engine) {
        return unreachable(engine, _ -> true).stream().map(Strand::goroutineId).collect(Collectors.toSet());
    }

    private static List<Strand> unreachable(Engine engine, LongPredicate candidate) {
        var held = new ArrayList<Held>();
        var found = new ArrayList<Strand>();
        try {
            loosen(engine, candidate, held);
            if (!held.isEmpty()) {
                collect();
            }
        } finally {
            restore(engine, held, found);
        }
        found.removeIf(strand -> !mayBeStuck(strand)); // Those that ended meanwhile are unreachable too.
        return found;
    }

    private static void loosen(Engine engine, LongPredicate candidate, List<Held> held) {
        var queue = new ReferenceQueue<Object>();
        engine.registry.forEach(strand -> {
            Registry.Loosened weak =
                    candidate.test(strand.goroutineId()) && mayBeStuck(strand) ? Registry.weaken(strand) : null;
            if (weak != null) {
                held.add(new Held(weak, new Lifeline<>(strand, queue)));
                weak.install(strand); // Last, so that running out of memory loses nothing.
            }
        });
    }

    private static void release(Engine engine, Predicate<Strand> candidate, List<Released> released) {
        engine.registry.forEach(strand -> {
            Registry.Loosened weak = candidate.test(strand) ? Registry.weaken(strand) : null;
            if (weak != null) {
                released.add(new Released(strand.goroutineId(), weak, new PhantomReference<>(strand, null)));
                weak.install(strand);
            }
        });
    }

    private static void restore(Engine engine, List<Held> held, List<Strand> found) {
        for (Held each : held) {
            Strand survivor = each.weak().get();
            each.weak().restore(survivor != null ? survivor : each.lifeline().pull());
        }
        for (Held each : held) {
            if (each.weak().refersTo(null)) {
                found.add(each.lifeline().pull());
            }
        }
        if (engine.isClosing()) {
            found.forEach(strand -> strand.thread().interrupt()); // The closer may have looked while they were away.
            found.clear();
        }
    }

    private static void collect() {
        var canary = new WeakReference<>(new Object());
        System.gc();
        if (!canary.refersTo(null)) {
            Jcmd.collect();
        }
        if (!canary.refersTo(null)) {
            throw new UnsupportedOperationException("Finding stuck goroutines needs a JVM that collects garbage");
        }
    }

    /** {@code jcmd GC.run}, which {@code -XX:+DisableExplicitGC} leaves alone. Apart, so that JMX loads only then. */
    private static final class Jcmd {
        static void collect() {
            try {
                var commands = new ObjectName("com.sun.management:type=DiagnosticCommand");
                ManagementFactory.getPlatformMBeanServer().invoke(commands, "gcRun", new Object[0], new String[0]);
            } catch (JMException e) {
                throw new UnsupportedOperationException(
                        "With -XX:+DisableExplicitGC, finding stuck goroutines needs the module jdk.management", e);
            }
        }
    }
}
