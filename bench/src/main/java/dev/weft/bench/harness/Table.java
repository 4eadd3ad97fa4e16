package dev.weft.bench.harness;

import java.util.List;
import java.util.Locale;

/** A Markdown table, whose first column is text and whose others are figures. */
final class Table {
    private final StringBuilder text = new StringBuilder();

    Table(List<String> headings) {
        row(headings);
        text.append("| --- |").append(" ---: |".repeat(headings.size() - 1)).append('\n');
    }

    void row(List<String> cells) {
        text.append("| ").append(String.join(" | ", cells)).append(" |\n");
    }

    /** Formats a figure with about three significant digits. */
    static String number(double figure) {
        return String.format(Locale.ROOT, figure >= 100 ? "%,.0f" : figure >= 10 ? "%.1f" : "%.2f", figure);
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
