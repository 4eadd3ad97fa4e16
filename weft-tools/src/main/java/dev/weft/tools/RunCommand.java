package dev.weft.tools;

import dev.weft.tools.launch.Program;
import dev.weft.tools.trace.Tracing;

import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** {@code weft run}. */
@Command(name = "run", description = "Compiles a Java source file and runs its main method as a goroutine.")
final class RunCommand implements Callable<Integer> {
    @Option(names = "--no-weave", description = "Load classes as they are, with no preemption checks added.")
    boolean noWeave;

    @Option(
            names = {"--class-path", "-cp"},
            paramLabel = "PATH",
            description = "Jars and directories that the program needs, written as for java.")
    List<String> classPath = new ArrayList<>();

    @Option(
            names = "--trace",
            paramLabel = "FILE",
            description = "Write a timeline when the program ends: a page (.html), or Perfetto's format (.json).")
    List<Path> traces = new ArrayList<>();

    @Parameters(index = "0", paramLabel = "File.java", description = "The program.")
    Path source = Path.of("");

    @Parameters(index = "1..*", paramLabel = "ARG", description = "Passed to the program as they are.")
    List<String> arguments = new ArrayList<>();

    @Override
    public Integer call() throws IOException {
        System.setProperty("weft.launcher", "true");
        Program program = Program.load(source, classPath, !noWeave);
        if (!traces.isEmpty()) {
            Tracing.start(String.valueOf(source.getFileName()), traces);
        }
        return program.run(arguments);
    }
}
