package dev.weft.tools.trace;

import static java.util.Comparator.comparingLong;

import dev.weft.tools.trace.Trace.Goroutine;
import dev.weft.tools.trace.Trace.Site;
import dev.weft.tools.trace.Trace.Span;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Where goroutines waited longest. A wait lasts from the end of one turn to the start of the next, or the trace's end.
 */
final class Waits {
    private static final int MAX_PLACES = 100;

    /** {@code site} is empty for waits that were too short to be sampled. */
    record Place(String name, String reason, String site) {}

    /** The waits at one place, and whose was the longest and when. */
    record Tally(Place place, long count, long total, long longest, long longestStart, Goroutine goroutine) {
        Tally plus(Tally other) {
            Tally top = other.longest > longest ? other : this;
            return new Tally(
                    place, count + other.count, total + other.total, top.longest, top.longestStart, top.goroutine);
        }
    }

    private Waits() {}

    /** The places with the most waiting in all, the worst first. */
    static List<Tally> longest(Timeline timeline) {
        var tallies = new HashMap<Place, Tally>();
        timeline.trace.goroutines.stream().filter(g -> g.id != 0).forEach(g -> add(g, timeline.end, tallies));
        attributeUnsampled(tallies);
        return tallies.values().stream().sorted(comparingLong(Tally::total).reversed()).limit(MAX_PLACES).toList();
    }

    /** Where all the samples of a name and reason agree, the waits between them count for that site too. */
    private static void attributeUnsampled(Map<Place, Tally> tallies) {
        Map<Place, List<Place>> sampled =
                tallies.keySet().stream()
                        .filter(place -> !place.site.isEmpty())
                        .collect(Collectors.groupingBy(place -> new Place(place.name, place.reason, "")));
        sampled.forEach((unsampled, sites) -> {
            Tally rest = sites.size() == 1 ? tallies.remove(unsampled) : null;
            if (rest != null) {
                tallies.merge(sites.getFirst(), rest, Tally::plus);
            }
        });
    }

    private static void add(Goroutine g, long traceEnd, Map<Place, Tally> tallies) {
        g.sites.sort(comparingLong(Site::time));
        for (int i = 0; i < g.turns.size(); i++) {
            Span turn = g.turns.get(i);
            boolean last = i + 1 == g.turns.size();
            long until = last ? traceEnd : g.turns.get(i + 1).start();
            if (turn.outcome().equals("ended") || turn.outcome().equals("running") || until <= turn.end()) {
                continue;
            }
            int sample = Trace.firstFrom(g.sites, Site::time, turn.end());
            Place place =
                    sample < g.sites.size() && (last || g.sites.get(sample).time() <= until)
                            ? new Place(g.name, g.sites.get(sample).reason(), g.sites.get(sample).place())
                            : new Place(g.name, turn.outcome(), "");
            long length = until - turn.end();
            tallies.merge(place, new Tally(place, 1, length, length, turn.end(), g), Tally::plus);
        }
    }
}
