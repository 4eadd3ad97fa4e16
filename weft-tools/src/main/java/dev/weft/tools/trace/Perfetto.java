package dev.weft.tools.trace;

import dev.weft.tools.trace.Trace.Lane;
import dev.weft.tools.trace.Trace.Mark;
import dev.weft.tools.trace.Trace.Span;

import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Writes the Trace Event Format that ui.perfetto.dev opens: a track for each lane, and a flow for each wake-up. It uses
 * no JSON library, since the launcher's class path would hide the program's own version of it.
 */
final class Perfetto {
    private static final Pattern NEEDS_ESCAPE = Pattern.compile("[\"\\\\\\p{Cntrl}\\p{Cs}]");

    private final Timeline timeline;
    private final Writer out;
    private final Map<Lane, Integer> tracks = new HashMap<>();
    private long flows;

    private Perfetto(Timeline timeline, Writer out) {
        this.timeline = timeline;
        this.out = out;
        timeline.rows.keySet().forEach(lane -> tracks.put(lane, tracks.size() + 1));
    }

    static void write(Timeline timeline, Path file) throws IOException {
        try (Writer out = Files.newBufferedWriter(file)) {
            out.write(
                    "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",");
            out.write("\"args\":{\"name\":" + quote("Weft: " + timeline.summary()) + "}}");
            var perfetto = new Perfetto(timeline, out);
            for (var row : timeline.rows.entrySet()) {
                perfetto.writeRow(row.getKey(), row.getValue());
            }
            out.write("\n]}\n");
        }
    }

    private void writeRow(Lane lane, Timeline.Row row) throws IOException {
        event("M", lane, timeline.start, "thread_name", "\"args\":{\"name\":" + quote(timeline.name(lane)) + "}");
        for (Span turn : row.turns()) {
            event(
                    "X",
                    lane,
                    turn.start(),
                    turn.goroutine().label(),
                    duration(turn) + ",\"args\":{\"then\":" + quote(turn.outcome()) + "}");
        }
        for (Span call : row.calls()) {
            event("X", lane, call.start(), "blocking call", duration(call));
        }
        for (Mark mark : row.marks()) {
            String kind = mark.kind().name().toLowerCase(Locale.ROOT);
            Span effect = timeline.effect(mark);
            if (effect != null && mark.other() != 0) {
                String flow = "\"cat\":\"weft\",\"id\":" + ++flows;
                event("s", lane, mark.time(), kind, flow);
                event("f", effect.lane(), effect.start(), kind, flow + ",\"bp\":\"e\"");
            } else {
                String subject = mark.kind() == Trace.Kind.STEAL ? "from P" + mark.other() : mark.goroutine().label();
                event("i", lane, mark.time(), kind, "\"s\":\"t\",\"args\":{\"of\":" + quote(subject) + "}");
            }
        }
    }

    private void event(String phase, Lane lane, long time, String name, String more) throws IOException {
        out.write(",\n{\"ph\":\"" + phase + "\",\"pid\":1,\"tid\":" + tracks.get(lane));
        out.write(",\"ts\":" + micros(time - timeline.start) + ",\"name\":" + quote(name) + "," + more + "}");
    }

    private static String duration(Span span) {
        return "\"dur\":" + micros(span.end() - span.start());
    }

    private static String micros(long nanos) {
        return BigDecimal.valueOf(nanos, 3).toPlainString();
    }

    private static String quote(String text) {
        return '"'
                + NEEDS_ESCAPE.matcher(text).replaceAll(c -> "\\\\u" + HexFormat.of().toHexDigits(c.group().charAt(0)))
                + '"';
    }
}
