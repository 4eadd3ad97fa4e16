package dev.weft.tools.launch;

import dev.weft.Weft;
import dev.weft.sched.DeadlockException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** A source file, compiled and ready to run. */
public final class Program {
    private static final int FAILED = 1;

    private final ClassLoader loader;
    private final MainMethod main;

    private Program(ClassLoader loader, MainMethod main) {
        this.loader = loader;
        this.main = main;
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
        Thread.currentThread().setContextClassLoader(loader);
        var status = new AtomicInteger();
        try {
            Weft.run(() -> {
                try {
                    main.invoke(arguments.toArray(String[]::new));
                } catch (DeadlockException deadlock) {
                    throw deadlock;
                } catch (Throwable failure) {
                    status.set(FAILED);
                    report(failure);
                }
            });
        } catch (DeadlockException deadlock) {
            System.err.println(deadlock);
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
