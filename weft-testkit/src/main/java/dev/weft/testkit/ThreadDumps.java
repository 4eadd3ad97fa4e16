package dev.weft.testkit;

import com.sun.management.HotSpotDiagnosticMXBean;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** Thread dumps that include virtual threads. A long one is cut short, and names the file that has all of it. */
final class ThreadDumps {
    private static final int MAX_LINES = 1500;

    private ThreadDumps() {}

    static String ofThisJvm() throws IOException {
        Path file = newFile();
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                .dumpThreads(file.toString(), HotSpotDiagnosticMXBean.ThreadDumpFormat.TEXT_PLAIN);
        return read(file);
    }

    static String of(ProcessHandle jvm) throws IOException, InterruptedException {
        Path file = newFile();
        Process jcmd =
                new ProcessBuilder(
                                Child.jdkTool("jcmd"), Long.toString(jvm.pid()), "Thread.dump_to_file", file.toString())
                        .redirectErrorStream(true)
                        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                        .start();
        try {
            return jcmd.waitFor(10, TimeUnit.SECONDS) && Files.exists(file)
                    ? read(file)
                    : "Process " + jvm.pid() + " gave no thread dump.";
        } finally {
            jcmd.destroyForcibly();
        }
    }

    private static Path newFile() throws IOException {
        return Files.createTempDirectory("weft-dump").resolve("threads.txt").toAbsolutePath();
    }

    private static String read(Path file) throws IOException {
        try (var lines = Files.lines(file)) {
            return lines.limit(MAX_LINES).collect(Collectors.joining("\n", "", "\nThe whole dump is in " + file));
        }
    }
}
