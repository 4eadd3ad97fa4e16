package dev.weft.tools;

import dev.weft.tools.weave.FileWeaver;

import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Parameters;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** {@code weft weave}. */
@Command(name = "weave", description = "Adds preemption checks to compiled classes, in place.")
final class WeaveCommand implements Callable<Integer> {
    @Parameters(arity = "1..*", paramLabel = "PATH", description = "A directory of class files, or a jar.")
    List<Path> paths = new ArrayList<>();

    @Override
    public Integer call() throws IOException {
        for (Path path : paths) {
            System.out.println(path + ": " + FileWeaver.weave(path) + " class files changed");
        }
        return ExitCode.OK;
    }
}
