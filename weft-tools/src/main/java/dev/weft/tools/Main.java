package dev.weft.tools;

import dev.weft.tools.launch.LaunchException;

import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

import java.io.IOException;
import java.io.UncheckedIOException;

/** The {@code weft} command. A subcommand is a class in this package, named in the annotation below. */
@Command(
        name = "weft",
        description = "Runs Java programs on Weft's goroutine scheduler.",
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        scope = ScopeType.INHERIT,
        subcommands = {RunCommand.class, DumpCommand.class, WeaveCommand.class})
public final class Main {
    private Main() {}

    /** Runs one command and ends the JVM, so that a program ends when its main does, whatever threads are left. */
    public static void main(String[] args) {
        var commandLine =
                new CommandLine(new Main()).setExpandAtFiles(false).setExecutionExceptionHandler(Main::report);
        commandLine
                .getSubcommands()
                .values()
                .forEach(sub -> sub.setStopAtPositional(sub.getCommand() instanceof RunCommand));
        System.exit(commandLine.execute(args));
    }

    /** A fault in the user's input gets one line; anything else is a bug here, and keeps its stack trace. */
    private static int report(Exception failure, CommandLine command, ParseResult parsed) throws Exception {
        String message =
                switch (failure) {
                    case LaunchException e -> e.getMessage();
                    case IOException e -> describe(e);
                    case UncheckedIOException e -> e.getMessage();
                    default -> throw failure;
                };
        command.getErr().println("weft: " + message);
        return ExitCode.SOFTWARE;
    }

    /** The JDK's subclasses often give only a file name as their message, and the cause as their type. */
    private static String describe(IOException failure) {
        return failure.getClass() == IOException.class
                ? String.valueOf(failure.getMessage())
                : failure.getMessage() + " (" + failure.getClass().getSimpleName() + ")";
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {
                "Weft " + Main.class.getPackage().getImplementationVersion() + " on Java " + Runtime.version()
            };
        }
    }
}
