package dev.weft.testkit;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Runs a child process, usually a JVM. One that overruns is killed, and the failure has its output and threads. */
public final class Child {
    /** The one flag that Weft needs. */
    public static final String ADD_OPENS = "--add-opens=java.base/java.lang=ALL-UNNAMED";

    private final ProcessBuilder builder;
    private Duration timeout = Duration.ofSeconds(45);

    private Child(ProcessBuilder builder) {
        this.builder = builder;
    }

    /** Any program. Each word is turned into a string. */
    public static Child command(Object... words) {
        return new Child(new ProcessBuilder()).args(words);
    }

    /** This JDK's {@code java} with exactly these arguments. */
    public static Child java(Object... arguments) {
        return command(jdkTool("java")).args(arguments);
    }

    /** A JVM that runs {@code main} on the tests' class path, with {@link #ADD_OPENS} and the given options. */
    public static Child jvm(Class<?> main, String... jvmOptions) {
        return java(ADD_OPENS, "--enable-native-access=ALL-UNNAMED", "-cp", System.getProperty("java.class.path"))
                .args((Object[]) jvmOptions)
                .args(main.getName());
    }

    static String jdkTool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }

    /** Appends arguments. */
    public Child args(Object... arguments) {
        Arrays.stream(arguments).map(String::valueOf).forEach(builder.command()::add);
        return this;
    }

    /** Sets an environment variable. */
    public Child env(String name, Object value) {
        builder.environment().put(name, value.toString());
        return this;
    }

    /** Sets the working directory. */
    public Child in(Path directory) {
        builder.directory(directory.toFile());
        return this;
    }

    /** Sets how long {@link Running#await} waits; 45 seconds otherwise. */
    public Child timeout(Duration limit) {
        timeout = limit;
        return this;
    }

    /** Runs the child to its end, with nothing on its standard input. */
    public Result run() throws IOException, InterruptedException {
        try (Running running = start()) {
            return running.await();
        }
    }

    /** Starts the child. Closing the result kills it and its descendants. */
    public Running start() throws IOException {
        Path out = Files.createTempFile("weft-child", ".out");
        Path err = Files.createTempFile("weft-child", ".err");
        builder.redirectOutput(out.toFile()).redirectError(err.toFile());
        return new Running(builder.start(), out, err, timeout);
    }

    /** A child that has been started. */
    public static final class Running implements AutoCloseable {
        private final Process process;
        private final Path out;
        private final Path err;
        private final Duration timeout;

        private Running(Process process, Path out, Path err, Duration timeout) {
            this.process = process;
            this.out = out;
            this.err = err;
            this.timeout = timeout;
        }

        /** The process, for its id, its standard input and signals. */
        public Process process() {
            return process;
        }

        /** Waits until standard output holds {@code text}, and returns all of it so far. */
        public String awaitOutput(String text) throws IOException, InterruptedException {
            long start = System.nanoTime();
            while (true) {
                boolean alive = process.isAlive();
                String printed = read(out);
                if (printed.contains(text)) {
                    return printed;
                }
                if (!alive || System.nanoTime() - start > timeout.toNanos()) {
                    throw failure("The child did not print: " + text);
                }
                Thread.sleep(10);
            }
        }

        /** Closes the child's standard input and waits for it to end. */
        public Result await() throws IOException, InterruptedException {
            return await(timeout);
        }

        Result await(Duration limit) throws IOException, InterruptedException {
            process.getOutputStream().close();
            if (!process.waitFor(limit)) {
                throw failure("The child did not end within " + limit);
            }
            return new Result(process.exitValue(), read(out), read(err));
        }

        @Override
        public void close() throws IOException {
            family().forEach(ProcessHandle::destroyForcibly);
            process.onExit().join();
            Files.deleteIfExists(out);
            Files.deleteIfExists(err);
        }

        private AssertionError failure(String what) throws IOException, InterruptedException {
            var message = new StringBuilder(what + "\nout:\n" + read(out) + "\nerr:\n" + read(err));
            for (ProcessHandle member : family()) {
                if (member.info().command().orElse("").endsWith("/java")) {
                    message.append('\n').append(ThreadDumps.of(member));
                }
            }
            return new AssertionError(message.toString());
        }

        private List<ProcessHandle> family() {
            return Stream.concat(Stream.of(process.toHandle()), process.descendants()).toList();
        }

        private static String read(Path file) throws IOException {
            return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
        }
    }

    /** How a child ended, and what it printed. */
    public record Result(int status, String out, String err) {
        /** Fails, showing all output, unless the status is 0. */
        public Result assertSuccess() {
            if (status != 0) {
                throw new AssertionError("Exit status " + status + "\nout:\n" + out + "\nerr:\n" + err);
            }
            return this;
        }

        /** The lines of standard output. */
        public List<String> lines() {
            return out.lines().toList();
        }
    }
}
