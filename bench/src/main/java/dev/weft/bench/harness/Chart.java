package dev.weft.bench.harness;

import dev.weft.bench.Row;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The leads as an SVG bar chart. The scale is logarithmic, so a loss is as long as a like gain. */
final class Chart {
    private static final List<String> COLOURS = List.of("#0072b2", "#e69f00", "#009e73", "#cc79a7");
    private static final int LEFT = 190;
    private static final int SPAN = 460;
    private static final int TOP = 56;
    private static final int STEP = 18;

    private record Bar(String label, int peer, double lead) {}

    private Chart() {}

    static String of(Results results) {
        List<Bar> bars = bars(results);
        double low = Math.min(0, bars.stream().mapToDouble(b -> Math.log(b.lead())).min().orElse(0));
        double high = Math.max(1, bars.stream().mapToDouble(b -> Math.log(b.lead())).max().orElse(0));
        double unit = SPAN / (high - low);
        double level = LEFT - low * unit;
        int bottom = TOP + STEP * bars.size();

        var svg = new StringBuilder();
        svg.append(
                String.format(
                        Locale.ROOT,
                        """
                        <svg xmlns="http://www.w3.org/2000/svg" width="720" height="%d" \
                        font-family="sans-serif" font-size="12">
                        <rect width="100%%" height="100%%" fill="white"/>
                        """,
                        bottom + 28));
        text(svg, 10, 20, "black", "Lead of " + results.subject().name() + " (logarithmic scale)");
        for (int peer = 0; peer < results.peers().size(); peer++) {
            text(svg, 10 + 140 * peer, 40, colour(peer), "over " + results.peers().get(peer).name());
        }
        for (int i = 0; i < bars.size(); i++) {
            Bar bar = bars.get(i);
            int y = TOP + STEP * i;
            double end = level + Math.log(bar.lead()) * unit;
            text(svg, 10, y + 11, "black", bar.label());
            rectangle(svg, Math.min(level, end), y, Math.abs(end - level), 14, colour(bar.peer()));
            text(svg, Math.max(level, end) + 5, y + 11, "black", Table.number(bar.lead()) + "x");
        }
        rectangle(svg, level, TOP - 4, 1, bottom - TOP + 4, "black");
        text(svg, level - 6, bottom + 16, "black", "1x");
        return svg.append("</svg>\n").toString();
    }

    private static List<Bar> bars(Results results) {
        var bars = new ArrayList<Bar>();
        for (Row row : results.rows) {
            String label = row.id();
            for (int peer = 0; peer < results.peers().size(); peer++) {
                var lead = results.lead(row, results.peers().get(peer));
                if (lead.isPresent()) {
                    bars.add(new Bar(label, peer, lead.getAsDouble()));
                    label = "";
                }
            }
        }
        return bars;
    }

    private static String colour(int peer) {
        return COLOURS.get(peer % COLOURS.size());
    }

    /** Nothing needs escaping: {@link Contestant#of} admits no markup in a name. */
    private static void text(StringBuilder svg, double x, int y, String colour, String words) {
        svg.append(
                String.format(Locale.ROOT, "<text x=\"%.1f\" y=\"%d\" fill=\"%s\">%s</text>\n", x, y, colour, words));
    }

    private static void rectangle(StringBuilder svg, double x, int y, double width, int height, String colour) {
        svg.append(
                String.format(
                        Locale.ROOT,
                        "<rect x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"%d\" fill=\"%s\"/>\n",
                        x,
                        y,
                        width,
                        height,
                        colour));
    }
}
