package dev.weft.internal.sched;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Where diagnostics that nobody calls for in code attach to a scheduler: those switched on by a system property, and
 * requests from another process. They are built on the public API, so they are found by name, and only when wanted.
 */
public abstract class Observer {
    private static final Set<Engine> OPEN = ConcurrentHashMap.newKeySet();

    private static final class Loaded {
        static final Observer OBSERVER = load();

        private static Observer load() {
            try {
                var constructor = Class.forName("dev.weft.sched.Observation").getDeclaredConstructor();
                constructor.setAccessible(true);
                return (Observer) constructor.newInstance();
            } catch (ReflectiveOperationException e) {
                throw new LinkageError("Weft's diagnostics are missing", e);
            }
        }
    }

    protected Observer() {}

    /** Starts what the system properties ask for, or throws if one is malformed. */
    protected abstract void onOpened(Engine engine);

    /** Called during a thread dump by {@code jcmd}. Says whether that was {@code weft dump}, and has been answered. */
    protected abstract boolean onAttach(Engine engine);

    /** The schedulers that have not closed. */
    public static List<Engine> engines() {
        return List.copyOf(OPEN);
    }

    static void opened(Engine engine) {
        if (engine.director == null
                && (System.getProperty("weft.schedtrace") != null
                        || Boolean.getBoolean("weft.jmx")
                        || Boolean.getBoolean("weft.trace"))) {
            Loaded.OBSERVER.onOpened(engine);
        }
        OPEN.add(engine);
    }

    static void closed(Engine engine) {
        if (OPEN.remove(engine)) {
            engine.afterClose.forEach(Runnable::run);
        }
    }

    /** The scheduler's threads, for the JDK's thread dumps. */
    static Stream<Thread> threads(Engine engine) {
        if (Thread.currentThread().getName().equals("Attach Listener") && Loaded.OBSERVER.onAttach(engine)) {
            return Stream.empty();
        }
        return engine.registry.snapshot().stream().map(Strand::thread).filter(Thread::isAlive);
    }
}
