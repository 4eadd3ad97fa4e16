package dev.weft.tools.trace;

import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/** The scheduler events of a recording. Times are nanoseconds on Weft's clock. */
final class Trace {
    private static final int MAX_EVENTS = 2_000_000;
    private static final int HEAP_PER_EVENT = 400;

    /** A processor, or with a negative {@code proc} a row for what happens off the processors. */
    record Lane(String scheduler, int proc) {}

    /** With id zero, whatever is not a goroutine. */
    static final class Goroutine {
        final int index;
        final long id;
        String name;
        final List<Span> turns = new ArrayList<>(0);
        final List<Site> sites = new ArrayList<>(0);

        Goroutine(int index, long id) {
            this.index = index;
            this.id = id;
            name = id == 0 ? "virtual thread" : "goroutine";
        }

        String label() {
            return id == 0 ? name : name + " #" + id;
        }
    }

    /** A turn, with how it ended, or a blocking call. */
    record Span(Lane lane, long start, long end, Goroutine goroutine, String outcome) {}

    enum Kind {
        START,
        WAKE,
        STEAL,
        HANDOFF
    }

    /** An instant. {@code other} is the id of the parent or waker, or the number of the P stolen from. */
    record Mark(Kind kind, Lane lane, long time, Goroutine goroutine, long other) {}

    record Site(long time, String reason, String place) {}

    private record Key(String scheduler, long id) {}

    final List<Goroutine> goroutines = new ArrayList<>();
    final List<Span> turns = new ArrayList<>();
    final List<Span> calls = new ArrayList<>();
    final List<Mark> marks = new ArrayList<>();

    /** How many events there were, and how many of them are here. */
    long happened;

    long kept;

    private final Map<Key, Goroutine> byId = new HashMap<>();
    private final Map<Lane, Lane> lanes = new HashMap<>();
    private final Map<String, String> strings = new HashMap<>();

    /** As many events as a page can show and this JVM can hold. */
    static long eventLimit() {
        return Math.min(MAX_EVENTS, Runtime.getRuntime().maxMemory() / HEAP_PER_EVENT);
    }

    /** Keeps the first {@code limit} events of the file. */
    static Trace read(Path recording, long limit) throws IOException {
        var trace = new Trace();
        try (var file = new RecordingFile(recording)) {
            while (file.hasMoreEvents()) {
                RecordedEvent event = file.readEvent();
                String type = event.getEventType().getName();
                if (type.equals("dev.weft.Totals")) {
                    trace.happened = Math.max(trace.happened, event.getLong("events"));
                } else if (type.startsWith("dev.weft.") && trace.kept < limit) {
                    trace.add(type, event);
                }
            }
        }
        return trace;
    }

    Goroutine goroutine(String scheduler, long id) {
        return byId.computeIfAbsent(
                new Key(scheduler, id),
                _ -> {
                    goroutines.add(new Goroutine(goroutines.size(), id));
                    return goroutines.getLast();
                });
    }

    void addTurn(Span turn) {
        turns.add(turn);
        turn.goroutine.turns.add(turn);
    }

    private void add(String type, RecordedEvent event) {
        kept++;
        Lane lane = lanes.computeIfAbsent(new Lane(event.getString("scheduler"), event.getInt("proc")), same -> same);
        Goroutine g = goroutine(lane.scheduler, event.getLong("goroutine"));
        long time = event.getLong("time");
        switch (type) {
            case "dev.weft.Run" ->
                    addTurn(new Span(lane, time, time + event.getLong("length"), g, text(event, "outcome")));
            case "dev.weft.Syscall" -> calls.add(new Span(lane, time, time + event.getLong("length"), g, ""));
            case "dev.weft.Start" -> {
                g.name = text(event, "name");
                marks.add(new Mark(Kind.START, lane, time, g, event.getLong("parent")));
            }
            case "dev.weft.Wake" -> marks.add(new Mark(Kind.WAKE, lane, time, g, event.getLong("by")));
            case "dev.weft.Steal" -> marks.add(new Mark(Kind.STEAL, lane, time, g, event.getLong("victim")));
            case "dev.weft.Handoff" -> marks.add(new Mark(Kind.HANDOFF, lane, time, g, 0));
            case "dev.weft.WaitSite" -> g.sites.add(new Site(time, text(event, "reason"), text(event, "site")));
            default -> {}
        }
    }

    private String text(RecordedEvent event, String field) {
        return strings.computeIfAbsent(event.getString(field), same -> same);
    }

    /** The position of the first element whose time is at least {@code time}, in a list sorted by it. */
    static <T> int firstFrom(List<T> sorted, ToLongFunction<T> timeOf, long time) {
        int low = 0;
        for (int high = sorted.size(); low < high; ) {
            int middle = (low + high) >>> 1;
            if (timeOf.applyAsLong(sorted.get(middle)) < time) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
