package dev.weft.bench;

import java.util.Arrays;

/** Summaries of one figure or more. */
public final class Statistics {
    private Statistics() {}

    public static double median(double... figures) {
        return quantile(0.5, figures);
    }

    /** Returns half the distance between the quartiles, as a fraction of the median. */
    public static double spread(double... figures) {
        double half = (quantile(0.75, figures) - quantile(0.25, figures)) / 2;
        return half == 0 ? 0 : half / median(figures);
    }

    public static double geometricMean(double... ratios) {
        return Math.exp(Arrays.stream(ratios).map(Math::log).average().orElseThrow());
    }

    private static double quantile(double fraction, double[] figures) {
        double[] sorted = Arrays.stream(figures).sorted().toArray();
        double position = fraction * (sorted.length - 1);
        double below = sorted[(int) position];
        return below + (position % 1) * (sorted[(int) Math.ceil(position)] - below);
    }
}
