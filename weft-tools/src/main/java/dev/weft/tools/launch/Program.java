package dev.weft.tools.launch;

import dev.weft.Weft;
import dev.weft.sched.DeadlockException;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

/**
 * A source file, compiled and ready to run once.
 *
 * <p>Invariant: once the program runs, the launcher reaches none of its classes. Its static fields are then reachable
 * only through its own threads and goroutines, so the proof of a deadlock covers channels and locks in them too.
 */
public final class Program {
    private static final int FAILED = 1;

    private record Entry(ClassLoader loader, MainMethod main) {}

    private final AtomicReference<@Nullable Entry> entry;

    private Program(ClassLoader loader, MainMethod main) {
        entry = new AtomicReference<>(new Entry(loader, main));
    }

    /**
     * Compiles {@code source}, or finds it compiled in the cache. Runs none of the program's code.
     *
     * @param classPath paths in the syntax of {@code java --class-path}
     * @param weave whether the program and its class path get preemption checks as they load
     * @throws LaunchException if a file is missing, the source has errors or it has no main method
     */
    public static Program load(Path source, List<String> classPath, boolean weave) throws IOException {
        if (!Files.exists(source)) {
            throw new LaunchException(source + " does not exist. Give the path of a Java source file.");
        }
        if (!Files.isRegularFile(source) || !source.toString().endsWith(".java")) {
            throw new LaunchException(source + " is not a Java source file. Give a file whose name ends in .java.");
        }
        List<Path> libraries = ClassPath.parse(classPath);
        var visible = new ArrayList<>(libraries);
        visible.addAll(ClassPath.ofLauncher());

        var cache = new CompileCache(visible);
        Compiled compiled = cache.compile(source.toAbsolutePath());
        var loader = new ProgramLoader(compiled, libraries, cache, weave);

        // Class path scanners and programs that start a child JVM read this.
        visible.addFirst(compiled.jar());
        System.setProperty("java.class.path", ClassPath.join(visible));
        return new Program(loader, MainMethod.find(loader, compiled.mainCandidates(), source));
    }

    /** Runs the main method as a goroutine and returns the exit status, having reported any failure. */
    public int run(List<String> arguments) {
        var status = new AtomicInteger();
        try {
            Weft.run(() -> {
                Entry taken = Objects.requireNonNull(entry.getAndSet(null), "The program has already run");
                Thread.currentThread().setContextClassLoader(taken.loader);
                try {
                    taken.main.invoke(arguments.toArray(String[]::new));
                } catch (DeadlockException deadlock) {
                    throw deadlock;
                } catch (Throwable failure) {
                    status.set(FAILED);
                    report(failure);
                }
            });
        } catch (DeadlockException deadlock) {
            System.err.print(deadlock);
            return FAILED;
        }
        return status.get();
    }

    private static void report(Throwable failure) {
        var handler = Thread.getDefaultUncaughtExceptionHandler();
        if (handler != null) {
            handler.uncaughtException(Thread.currentThread(), failure);
        } else {
            System.err.print("Exception in the main goroutine: ");
            failure.printStackTrace(System.err);
        }
    }
}
