package dev.weft.examples;

import dev.weft.Weft;
import dev.weft.testkit.Child;
import dev.weft.tools.Main;

import picocli.CommandLine;

import java.io.File;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;

/** Runs a program as {@code weft run} does, on the classes of the build under test. */
final class Launcher {
    static final Path PROJECT = Path.of(System.getProperty("weft.root"));

    private Launcher() {}

    static Child.Result runExample(String name, Object... arguments) throws Exception {
        return run(PROJECT.resolve("examples/" + name + ".java"), arguments);
    }

    static Child.Running startExample(String name, Object... arguments) throws Exception {
        return command(PROJECT.resolve("examples/" + name + ".java"), arguments).start();
    }

    static Child.Result run(Path program, Object... arguments) throws Exception {
        return command(program, arguments).run();
    }

    private static Child command(Path program, Object... arguments) throws URISyntaxException {
        return Child.java(Child.ADD_OPENS, "-Dweft.cache=" + PROJECT.resolve("examples/target/cache"))
                .args("-XX:TieredStopAtLevel=1") // Most of a run is javac, which ends before C2 pays.
                .args("-cp", classPath(), Main.class.getName(), "run", program)
                .args(arguments);
    }

    /** Not the tests' class path: that has the examples on it already, unwoven. */
    private static String classPath() throws URISyntaxException {
        var path = new StringJoiner(File.pathSeparator);
        for (Class<?> type : List.of(Weft.class, Main.class, CommandLine.class)) {
            path.add(Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI()).toString());
        }
        return path.toString();
    }
}
