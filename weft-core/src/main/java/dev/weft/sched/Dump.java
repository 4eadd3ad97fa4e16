package dev.weft.sched;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Goroutines as text for people to read. The layout may change; programs should read {@link GoroutineInfo}. */
public final class Dump {
    private static final int MAX_LISTED = 5;

    private record Likeness(String activity, List<StackTraceElement> stack, List<StackTraceElement> origin) {}

    private Dump() {}

    /**
     * Shows the goroutines in the order given, with one entry for all that are doing the same thing with the same
     * stack, and then any cycles of goroutines that wait for each other's locks. Empty if there are no goroutines.
     */
    public static String format(Collection<GoroutineInfo> goroutines) {
        var groups = new LinkedHashMap<Likeness, List<GoroutineInfo>>();
        for (GoroutineInfo g : goroutines) {
            groups.computeIfAbsent(new Likeness(activity(g), g.stack(), g.origin()), _ -> new ArrayList<>()).add(g);
        }
        var text = new StringJoiner("\n\n");
        groups.forEach((likeness, members) -> text.add(entry(likeness, members)));
        List<String> cycles = lockCycles(goroutines);
        cycles.stream().limit(MAX_LISTED).forEach(text::add);
        if (cycles.size() > MAX_LISTED) {
            text.add("... and " + (cycles.size() - MAX_LISTED) + " more lock cycles");
        }
        return text.toString();
    }

    private static String entry(Likeness likeness, List<GoroutineInfo> members) {
        boolean alone = members.size() == 1;
        GoroutineInfo first = members.getFirst();
        var text = new StringBuilder(alone ? label(first) : count(members.size(), "goroutine"));
        text.append(" [").append(likeness.activity()).append(waited(members)).append(']');
        if (!alone) {
            text.append(": ").append(some(members, Dump::label));
        }
        ids(text, ", started by ", members, GoroutineInfo::parentId);
        ids(text, ", lock held by ", members, GoroutineInfo::heldBy);
        text.append(frames(likeness.stack()));
        if (!likeness.origin().isEmpty()) {
            text.append("\n    started").append(frames(likeness.origin()));
        }
        return text.toString();
    }

    private static String activity(GoroutineInfo g) {
        return g.waitReason().isEmpty() ? g.state().name().toLowerCase(Locale.ROOT) : g.waitReason();
    }

    private static String waited(List<GoroutineInfo> members) {
        var range = members.stream().mapToLong(g -> g.waited().toMillis()).summaryStatistics();
        String least = time(Duration.ofMillis(range.getMin()));
        String most = time(Duration.ofMillis(range.getMax()));
        return range.getMax() == 0 ? "" : ", " + (least.equals(most) ? most : least + " to " + most);
    }

    private static void ids(
            StringBuilder text, String words, List<GoroutineInfo> members, Function<GoroutineInfo, Long> field) {
        List<Long> ids = members.stream().map(field).filter(id -> id != 0).distinct().toList();
        if (!ids.isEmpty()) {
            text.append(words).append(some(ids, id -> "#" + id));
        }
    }

    private static <T> String some(List<T> all, Function<T, String> show) {
        String listed = all.stream().limit(MAX_LISTED).map(show).collect(Collectors.joining(", "));
        return all.size() > MAX_LISTED ? listed + " and " + (all.size() - MAX_LISTED) + " more" : listed;
    }

    /** Each goroutine waits for at most one other, so a walk that removes what it passes finds each cycle once. */
    private static List<String> lockCycles(Collection<GoroutineInfo> goroutines) {
        Map<Long, GoroutineInfo> unvisited = new HashMap<>();
        goroutines.stream().filter(g -> g.heldBy() != 0).forEach(g -> unvisited.put(g.id(), g));
        var cycles = new ArrayList<String>();
        for (GoroutineInfo start : goroutines) {
            var path = new ArrayList<GoroutineInfo>();
            for (GoroutineInfo g = unvisited.remove(start.id()); g != null; g = unvisited.remove(g.heldBy())) {
                path.add(g);
            }
            List<GoroutineInfo> cycle = path.stream().dropWhile(g -> g.id() != path.getLast().heldBy()).toList();
            if (!cycle.isEmpty()) {
                var text = new StringBuilder("Lock cycle:");
                for (int i = 0; i < cycle.size(); i++) {
                    text.append("\n\t").append(label(cycle.get(i))).append(" waits for a lock held by ");
                    text.append(label(cycle.get((i + 1) % cycle.size())));
                }
                cycles.add(text.toString());
            }
        }
        return cycles;
    }

    /** A name cannot break the layout or send codes to a terminal. */
    private static String label(GoroutineInfo g) {
        return g.name().replaceAll("\\p{Cc}", "?") + " #" + g.id();
    }

    static String frames(List<StackTraceElement> stack) {
        return stack.stream().map(frame -> "\n\tat " + frame).collect(Collectors.joining());
    }

    static String count(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    private static String time(Duration time) {
        if (time.toSeconds() == 0) {
            return time.toMillis() + " ms";
        }
        return time.toMinutes() < 2
                ? time.toSeconds() + "." + time.toMillisPart() / 100 + " s"
                : time.toMinutes() + " min";
    }

    /** The most telling order for a whole scheduler: oldest first. */
    static List<GoroutineInfo> byId(Collection<GoroutineInfo> goroutines) {
        return goroutines.stream().sorted(Comparator.comparingLong(GoroutineInfo::id)).toList();
    }
}
