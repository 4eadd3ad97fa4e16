package dev.weft.tools.trace;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingLong;

import dev.weft.tools.trace.Trace.Goroutine;
import dev.weft.tools.trace.Trace.Kind;
import dev.weft.tools.trace.Trace.Lane;
import dev.weft.tools.trace.Trace.Mark;
import dev.weft.tools.trace.Trace.Span;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A trace laid out in lanes. A goroutine that loses its P in the middle of a turn goes on in a lane of those without
 * one, so turns in a lane do not overlap until more than {@link #SPARE_LANES} do that at once.
 */
final class Timeline {
    private static final int SPARE_LANES = 6;

    /** What one lane shows, each list in the order of time. */
    record Row(List<Span> turns, List<Span> calls, List<Mark> marks) {}

    final Trace trace;
    final SortedMap<Lane, Row> rows =
            new TreeMap<>(
                    comparing(Lane::scheduler)
                            .thenComparing(lane -> lane.proc() < 0)
                            .thenComparingInt(lane -> Math.abs(lane.proc())));
    final long start;
    final long end;

    /** Each goroutine's turns as laid out. */
    private final Map<Goroutine, List<Span>> pieces = new HashMap<>();

    Timeline(Trace trace) {
        this.trace = trace;
        trace.turns.sort(comparingLong(Span::start));
        trace.calls.sort(comparingLong(Span::start));
        trace.marks.sort(comparingLong(Mark::time));
        trace.goroutines.forEach(g -> g.turns.sort(comparingLong(Span::start)));
        trace.marks.forEach(mark -> row(mark.lane()).marks.add(mark));
        placeTurns();
        placeCalls();
        var times =
                Stream.concat(
                                trace.turns.stream().flatMap(turn -> Stream.of(turn.start(), turn.end())),
                                trace.marks.stream().map(Mark::time))
                        .mapToLong(Long::longValue)
                        .summaryStatistics();
        start = times.getCount() == 0 ? 0 : times.getMin();
        end = Math.max(start + 1, times.getMax());
    }

    /** The turn that a start or a wake-up led to. */
    @Nullable Span effect(Mark mark) {
        List<Span> turns = pieces.getOrDefault(mark.goroutine(), List.of());
        int next = Trace.firstFrom(turns, Span::start, mark.time());
        return (mark.kind() == Kind.START || mark.kind() == Kind.WAKE) && next < turns.size() ? turns.get(next) : null;
    }

    String name(Lane lane) {
        boolean several = !rows.firstKey().scheduler().equals(rows.lastKey().scheduler());
        return (several ? lane.scheduler() + " " : "") + (lane.proc() < 0 ? "no P" : "P" + lane.proc());
    }

    long dropped() {
        return Math.max(0, trace.happened - trace.kept);
    }

    String summary() {
        String kept = String.format(Locale.ROOT, "%,d events", trace.kept);
        return dropped() == 0 ? kept : kept + String.format(Locale.ROOT, ", and %,d more that were dropped", dropped());
    }

    private Row row(Lane lane) {
        return rows.computeIfAbsent(lane, _ -> new Row(new ArrayList<>(), new ArrayList<>(), new ArrayList<>()));
    }

    private void placeTurns() {
        var without = new ArrayList<Span>();
        var byLane = new HashMap<Lane, List<Span>>();
        for (Span turn : trace.turns) {
            (turn.lane().proc() < 0 ? without : byLane.computeIfAbsent(turn.lane(), _ -> new ArrayList<>())).add(turn);
        }
        byLane.forEach((lane, turns) -> {
            List<Mark> handoffs = row(lane).marks.stream().filter(mark -> mark.kind() == Kind.HANDOFF).toList();
            for (int i = 0; i < turns.size(); i++) {
                Span turn = turns.get(i);
                long lost = i + 1 < turns.size() ? turns.get(i + 1).start() : Long.MAX_VALUE;
                int handoff = Trace.firstFrom(handoffs, Mark::time, turn.start());
                lost = handoff < handoffs.size() ? Math.min(lost, handoffs.get(handoff).time()) : lost;
                if (lost < turn.end()) {
                    without.add(new Span(lane, lost, turn.end(), turn.goroutine(), turn.outcome()));
                    turn = new Span(lane, turn.start(), lost, turn.goroutine(), "lost its P");
                }
                place(turn);
            }
        });
        without.sort(comparingLong(Span::start));
        without.forEach(
                turn -> place(new Span(spareLane(turn), turn.start(), turn.end(), turn.goroutine(), turn.outcome())));
        pieces.values().forEach(turns -> turns.sort(comparingLong(Span::start)));
    }

    private void place(Span turn) {
        row(turn.lane()).turns.add(turn);
        pieces.computeIfAbsent(turn.goroutine(), _ -> new ArrayList<>(1)).add(turn);
    }

    private Lane spareLane(Span turn) {
        for (int spare = 1; ; spare++) {
            var lane = new Lane(turn.lane().scheduler(), -spare);
            List<Span> taken = row(lane).turns;
            if (spare == SPARE_LANES || taken.isEmpty() || taken.getLast().end() <= turn.start()) {
                return lane;
            }
        }
    }

    /** A call is drawn on the pieces of its goroutine's turn. */
    private void placeCalls() {
        for (Span call : trace.calls) {
            List<Span> turns = pieces.getOrDefault(call.goroutine(), List.of());
            for (int i = Trace.firstFrom(turns, Span::end, call.start());
                    i < turns.size() && turns.get(i).start() < call.end();
                    i++) {
                Span turn = turns.get(i);
                long from = Math.max(call.start(), turn.start());
                long to = Math.min(call.end(), turn.end());
                if (from < to) {
                    row(turn.lane()).calls.add(new Span(turn.lane(), from, to, call.goroutine(), ""));
                }
            }
        }
        rows.values().forEach(row -> row.calls.sort(comparingLong(Span::start)));
    }
}
