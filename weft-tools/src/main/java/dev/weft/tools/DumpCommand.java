package dev.weft.tools;

import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;

import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.Callable;

/**
 * {@code weft dump}. It makes a directory that the process knows by name, and has {@code jcmd} ask for a thread dump.
 * That calls into each scheduler, which sees the directory and writes its own dump there.
 */
@Command(name = "dump", description = "Shows the goroutines of a running Java process.")
final class DumpCommand implements Callable<Integer> {
    @Option(
            names = "--leaks",
            description = "Show only those that can never wake. Costs the process a full collection.")
    boolean leaks;

    @Parameters(paramLabel = "PID", description = "The process, which must belong to you.")
    long pid;

    @Override
    public Integer call() throws IOException, InterruptedException {
        Path request = temporaryDirectory().resolve("weft-dump-" + pid);
        try {
            Files.createDirectory(
                    request, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        } catch (FileAlreadyExistsException e) {
            throw new IOException(
                    "another dump of process " + pid + " is under way. If not, delete " + request + ".", e);
        }
        Runtime.getRuntime().addShutdownHook(new Thread(() -> delete(request)));
        if (leaks) {
            Files.createFile(request.resolve("leaks"));
        }
        String said = jcmd("Thread.dump_to_file", "\"" + request.resolve("threads") + "\"");
        List<Path> answers = list(request).stream().filter(file -> file.toString().endsWith(".txt")).toList();
        if (!said.contains("Created ")) {
            throw new IOException("process " + pid + " could not be dumped: " + said.strip());
        }
        if (answers.isEmpty()) {
            throw new IOException("process " + pid + " has no Weft scheduler running.");
        }
        for (Path answer : answers) {
            System.out.println(Files.readString(answer) + "\n");
        }
        return ExitCode.OK;
    }

    private Path temporaryDirectory() throws IOException {
        var process = ProcessHandle.of(pid).orElseThrow(() -> new IOException("there is no process " + pid + "."));
        String id = Long.toString(pid);
        // Attaching sends SIGQUIT, which ends most other programs.
        if (!process.info().command().orElse("").endsWith("/java")
                && VirtualMachine.list().stream().noneMatch(jvm -> jvm.id().equals(id))) {
            throw new IOException("process " + pid + " is not a Java process of yours.");
        }
        try {
            VirtualMachine jvm = VirtualMachine.attach(id);
            try {
                var properties = jvm.getSystemProperties();
                return Path.of(properties.getProperty("user.dir")).resolve(properties.getProperty("java.io.tmpdir"));
            } finally {
                jvm.detach();
            }
        } catch (AttachNotSupportedException e) {
            throw new IOException("cannot attach to process " + pid + ": " + e.getMessage(), e);
        }
    }

    private String jcmd(String command, String argument) throws IOException, InterruptedException {
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        Process process =
                new ProcessBuilder(jcmd, Long.toString(pid), command, argument).redirectErrorStream(true).start();
        try (var output = process.inputReader()) {
            String said = output.readAllAsString();
            process.waitFor();
            return said;
        }
    }

    private static List<Path> list(Path directory) throws IOException {
        try (var files = Files.list(directory)) {
            return files.sorted().toList();
        }
    }

    private static void delete(Path request) {
        try {
            for (Path file : list(request)) {
                Files.delete(file);
            }
            Files.delete(request);
        } catch (IOException e) {
            System.err.println("weft: cannot delete " + request + ": " + e);
        }
    }
}
