package dev.weft.tools.trace;

import jdk.jfr.Recording;
import jdk.jfr.RecordingState;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Records this JVM's scheduler events, and writes them out when it exits, however that comes about. */
public final class Tracing {
    private static final long MAX_RECORDING_BYTES = 128L << 20;
    private static final long PATIENCE = TimeUnit.MINUTES.toNanos(1);

    private Tracing() {}

    /**
     * Starts recording. Call it before any scheduler starts.
     *
     * @param outputs files to write: Perfetto's JSON for a name that ends in .json, and a page for .html
     * @throws IOException if one has another name or cannot be written, which is found out now and not after the run
     */
    public static void start(String title, List<Path> outputs) throws IOException {
        for (Path output : outputs) {
            check(output);
        }
        System.setProperty("weft.trace", "true");
        Path events = Files.createTempFile("weft-trace", ".jfr");
        var recording = new Recording();
        recording.setMaxSize(MAX_RECORDING_BYTES);
        recording.setDestination(events);
        recording.setDumpOnExit(true);
        recording.start();
        var hook = new Thread(() -> finish(recording, events, title, outputs), "weft-timeline");
        Runtime.getRuntime().addShutdownHook(hook);
    }

    private static void check(Path output) throws IOException {
        if (!output.toString().endsWith(".html") && !isJson(output)) {
            throw new IOException("--trace needs a file whose name ends in .html or .json, not " + output + ".");
        }
        Path directory = output.toAbsolutePath().resolveSibling("");
        boolean writable =
                Files.exists(output)
                        ? Files.isWritable(output) && !Files.isDirectory(output)
                        : Files.isDirectory(directory) && Files.isWritable(directory);
        if (!writable) {
            throw new IOException("cannot write the trace to " + output + ".");
        }
    }

    private static boolean isJson(Path output) {
        return output.toString().endsWith(".json");
    }

    /** The flight recorder's own shutdown hook writes the events and closes the recording. */
    private static void finish(Recording recording, Path events, String title, List<Path> outputs) {
        try {
            long start = System.nanoTime();
            while (recording.getState() != RecordingState.CLOSED && System.nanoTime() - start < PATIENCE) {
                Thread.sleep(10);
            }
            Timeline timeline = new Timeline(Trace.read(events, Trace.eventLimit()));
            for (Path output : outputs) {
                if (isJson(output)) {
                    Perfetto.write(timeline, output);
                } else {
                    Page.write(title, timeline, output);
                }
                System.err.println("weft: wrote " + output + ": " + timeline.summary());
            }
        } catch (IOException | InterruptedException e) {
            System.err.println("weft: cannot write the trace: " + e);
        } finally {
            events.toFile().delete();
        }
    }
}
