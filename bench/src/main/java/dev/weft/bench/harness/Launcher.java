package dev.weft.bench.harness;

import dev.weft.bench.Measure;
import dev.weft.bench.Row;
import dev.weft.bench.Work;
import dev.weft.bench.goroutines.Responder;
import dev.weft.bench.harness.Contestant.Kind;
import dev.weft.tools.weave.FileWeaver;

import picocli.CommandLine;
import picocli.CommandLine.Option;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** Starts contestants from what {@code bench/run} has built, with the options both commands share. */
final class Launcher {
    private final Path target = Path.of(System.getProperty("bench.target", "bench/target"));

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Option(names = "--procs", description = "Processors for each contestant. Default: all.")
    int procs = Runtime.getRuntime().availableProcessors();

    @Option(
            names = "--contestants",
            split = ",",
            paramLabel = "KIND[:LABEL]",
            description = "Of weft, woven, go, threads and kotlin. Ratios compare with the first.")
    List<String> names = new ArrayList<>();

    @Option(
            names = "--jvm",
            paramLabel = "CONTESTANT=OPTION",
            description = "One more JVM option for a contestant. May be repeated.")
    List<String> settings = new ArrayList<>();

    /** Runs a command, with short messages for bad arguments, and leaves no child behind. */
    static void exit(Callable<Integer> command, String[] args) {
        Runtime.getRuntime()
                .addShutdownHook(
                        new Thread(() -> ProcessHandle.current().children().forEach(ProcessHandle::destroyForcibly)));
        System.exit(
                new CommandLine(command)
                        .setExecutionExceptionHandler((failure, _, _) -> {
                            if (!(failure instanceof IllegalArgumentException || failure instanceof IOException)) {
                                throw failure;
                            }
                            System.err.println("bench: " + failure.getMessage());
                            return 2;
                        })
                        .execute(args));
    }

    static void requirePositive(String option, double value) {
        if (!(value > 0)) {
            throw new IllegalArgumentException(option + " must be above zero");
        }
    }

    List<Contestant> contestants(String... defaults) {
        requirePositive("--procs", procs);
        List<Contestant> contestants =
                (names.isEmpty() ? List.of(defaults) : names)
                        .stream().distinct().map(name -> Contestant.of(name, settings)).toList();
        if (contestants.stream().mapToInt(c -> c.jvmOptions().size()).sum() < settings.size()) {
            throw new IllegalArgumentException(
                    "each --jvm must be CONTESTANT=OPTION, for a contestant that runs on a JVM: " + settings);
        }
        return contestants;
    }

    /** Starts a process that measures the rows, which need the same kind of JVM as the first. */
    Process measure(Contestant who, List<Row> rows, double scale, int runs, Path output) throws IOException {
        List<String> command;
        if (who.kind() == Kind.GO) {
            command = go("bench");
        } else {
            Row first = rows.getFirst();
            command = java(who, who.isWoven(first), first.jvmOptions(), Measure.class);
            command.add(
                    switch (who.kind()) {
                        case THREADS -> "threads";
                        case KOTLIN -> "kotlin";
                        default -> "weft";
                    });
        }
        command.addAll(List.of("--scale", String.valueOf(scale), "--runs", String.valueOf(runs)));
        rows.forEach(row -> command.add(row.id()));
        return start(process(command).redirectOutput(output.toFile()));
    }

    /** Starts an HTTP responder, whose first line of output is its port. */
    Process respond(Contestant who, int hogsEachProc) throws IOException {
        List<String> command =
                switch (who.kind()) {
                    case GO -> go("responder");
                    case WEFT, WOVEN -> java(who, who.kind() == Kind.WOVEN, List.of(), Responder.class);
                    default -> throw new IllegalArgumentException(who.name() + " has no HTTP responder");
                };
        command.add(String.valueOf(hogsEachProc));
        return start(process(command));
    }

    private List<String> go(String program) throws IOException {
        Path binary = target.resolve("go").resolve(program);
        if (!Files.isExecutable(binary)) {
            throw new IOException("put Go 1.26 on PATH, or leave go out of --contestants");
        }
        return new ArrayList<>(List.of(binary.toString()));
    }

    private List<String> java(Contestant who, boolean woven, List<String> options, Class<?> main) throws IOException {
        String classPath = System.getProperty("java.class.path");
        if (woven) {
            classPath = wovenJars() + File.pathSeparator + classPath;
        }
        var command = new ArrayList<String>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.add(
                switch (who.kind()) {
                    case THREADS -> "-Djdk.virtualThreadScheduler.parallelism=" + procs;
                    case KOTLIN -> "-Dkotlinx.coroutines.scheduler.core.pool.size=" + procs;
                    default -> "-Dweft.procs=" + procs;
                });
        command.add("--add-opens=java.base/java.lang=ALL-UNNAMED");
        command.addAll(options);
        command.addAll(who.jvmOptions());
        command.addAll(List.of("-cp", classPath, main.getName()));
        return command;
    }

    /** Weaves copies of the workloads and of H2, once for each build, and returns their class path. */
    private String wovenJars() throws IOException {
        Path woven = target.resolve("woven");
        if (!Files.isDirectory(woven)) {
            Path work = Files.createTempDirectory(target, "woven");
            for (Path jar : List.of(target.resolve("weft-bench.jar"), target.resolve("lib/h2.jar"))) {
                if (FileWeaver.weave(Files.copy(jar, work.resolve(jar.getFileName()))) == 0) {
                    throw new IOException("weaving changed nothing in " + jar);
                }
            }
            Files.move(work, woven);
        }
        return woven + File.separator + "*";
    }

    private ProcessBuilder process(List<String> command) {
        var builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment().put("GOMAXPROCS", String.valueOf(procs));
        return builder;
    }

    private static Process start(ProcessBuilder builder) throws IOException {
        builder.environment().put(Work.LAUNCHED, String.valueOf(Work.epochMicros()));
        return builder.start();
    }
}
