package dev.weft.tools.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.tools.trace.Trace.Goroutine;
import dev.weft.tools.trace.Trace.Kind;
import dev.weft.tools.trace.Trace.Lane;
import dev.weft.tools.trace.Trace.Mark;
import dev.weft.tools.trace.Trace.Span;

import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;

/**
 * Writes the self-contained page. All that comes from the program travels as compressed Base64, so none of it can
 * become markup. The data is tables of doubles, in the order in which {@code load} in timeline.js reads them; a string
 * is its position in the list that follows them.
 */
final class Page {
    private final Timeline timeline;
    private final DataOutputStream out;
    private final List<String> strings = new ArrayList<>();
    private final Map<String, Integer> stringIndex = new HashMap<>();
    private final Map<Lane, Integer> laneIndex = new HashMap<>();

    private Page(Timeline timeline, DataOutputStream out) {
        this.timeline = timeline;
        this.out = out;
        timeline.rows.keySet().forEach(lane -> laneIndex.put(lane, laneIndex.size()));
    }

    static void write(String title, Timeline timeline, Path file) throws IOException {
        var data = new ByteArrayOutputStream();
        try (var deflater = new Deflater(Deflater.BEST_SPEED);
                var out = new DataOutputStream(new BufferedOutputStream(new DeflaterOutputStream(data, deflater)))) {
            new Page(timeline, out).writeData(title);
        }
        Files.writeString(
                file,
                resource("timeline.html")
                        .replace("/* timeline.js */", resource("timeline.js"))
                        .replace("DATA", Base64.getEncoder().encodeToString(data.toByteArray())));
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = Objects.requireNonNull(Page.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    private void writeData(String title) throws IOException {
        write(
                string(title),
                timeline.end - timeline.start,
                timeline.trace.kept,
                timeline.dropped(),
                timeline.rows.size());
        for (var row : timeline.rows.entrySet()) {
            write(string(timeline.name(row.getKey())));
            writeSpans(row.getValue().turns());
            writeSpans(row.getValue().calls());
            writeMarks(row.getValue().marks(), Kind.START, Kind.WAKE);
            writeMarks(row.getValue().marks(), Kind.STEAL, Kind.HANDOFF);
        }
        write(timeline.trace.goroutines.size());
        for (Goroutine g : timeline.trace.goroutines) {
            write(g.id, string(g.name));
        }
        List<Waits.Tally> waits = Waits.longest(timeline);
        write(waits.size());
        for (Waits.Tally wait : waits) {
            write(wait.goroutine().index, string(wait.place().reason()), string(wait.place().site()));
            write(wait.count(), wait.total(), wait.longest(), wait.longestStart() - timeline.start);
        }
        write(strings.size());
        for (String string : strings) {
            byte[] bytes = string.getBytes(UTF_8);
            write(bytes.length);
            out.write(bytes);
        }
    }

    private void writeSpans(List<Span> spans) throws IOException {
        write(spans.size());
        for (Span span : spans) {
            write(
                    span.start() - timeline.start,
                    span.end() - span.start(),
                    span.goroutine().index,
                    string(span.outcome()));
        }
    }

    /** Writes those of two kinds, each with whether it is of the second. */
    private void writeMarks(List<Mark> all, Kind first, Kind second) throws IOException {
        List<Mark> marks = all.stream().filter(mark -> mark.kind() == first || mark.kind() == second).toList();
        write(marks.size());
        for (Mark mark : marks) {
            write(mark.time() - timeline.start, mark.kind() == second ? 1 : 0, mark.goroutine().index);
            Span effect = timeline.effect(mark);
            boolean byGoroutine = first == Kind.START && mark.other() != 0;
            write(
                    byGoroutine
                            ? timeline.trace.goroutine(mark.lane().scheduler(), mark.other()).index
                            : first == Kind.START ? -1 : mark.other());
            write(
                    effect == null ? -1 : laneIndex.getOrDefault(effect.lane(), -1),
                    effect == null ? 0 : effect.start() - mark.time());
        }
    }

    private long string(String string) {
        return stringIndex.computeIfAbsent(
                string,
                _ -> {
                    strings.add(string);
                    return strings.size() - 1;
                });
    }

    private void write(long... numbers) throws IOException {
        for (long number : numbers) {
            out.writeDouble((double) number);
        }
    }
}
