package dev.weft.verify;

import dev.weft.testkit.Child;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

import javax.tools.ToolProvider;

/**
 * Compiles each {@link Mutation} into a folder ahead of the real classes, and requires its check to fail. That the
 * checks pass on the real classes is for the other commands to show. Arguments: a folder for the mutants and their
 * logs, then any names to run alone.
 */
final class Mutations {
    private static final String CLASS_PATH = System.getProperty("java.class.path");

    private Mutations() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        List<Mutation> chosen =
                args.length > 1 ? Stream.of(args).skip(1).map(Mutation::valueOf).toList() : List.of(Mutation.values());
        var survivors = new ArrayList<Mutation>();
        for (Mutation mutation : chosen) {
            Path folder = Files.createDirectories(Path.of(args[0], mutation.name()));
            compile(mutation, folder);
            Child.Result result =
                    mutation.check
                            .child(folder + File.pathSeparator + CLASS_PATH, "-ea", "-Dweft.verify.stallSeconds=5")
                            .timeout(Duration.ofMinutes(10))
                            .run();
            String output = result.out() + result.err();
            Files.writeString(folder.resolve("log"), output);
            boolean caught = result.status() != 0 && mutation.check.foundFault(output);
            if (!caught) {
                survivors.add(mutation);
            }
            System.out.println(mutation + (caught ? " was caught by " : " was NOT caught by ") + mutation.check);
        }
        Checks.require(survivors.isEmpty(), "Not caught: " + survivors);
    }

    private static void compile(Mutation mutation, Path folder) throws IOException {
        Path source = Files.writeString(folder.resolve(mutation.source().getFileName()), mutation.apply());
        String[] arguments = {"-proc:none", "-cp", CLASS_PATH, "-d", folder.toString(), source.toString()};
        int status = ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments);
        Checks.require(status == 0, mutation + " does not compile");
    }
}
