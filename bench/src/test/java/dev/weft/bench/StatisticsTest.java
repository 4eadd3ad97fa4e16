package dev.weft.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

class StatisticsTest {
    @Test
    void theMedianIsTheMiddleOfAnyOrder() {
        assertThat(Statistics.median(7)).isEqualTo(7);
        assertThat(Statistics.median(900, 1, 5)).isEqualTo(5);
        assertThat(Statistics.median(4, 1, 900, 2)).isEqualTo(3);
    }

    @Test
    void theSpreadIgnoresAnOutlier() {
        assertThat(Statistics.spread(90, 1, 100, 110, 5000)).isEqualTo(0.1);
        assertThat(Statistics.spread(7)).isZero();
        assertThat(Statistics.spread(0, 0, 0)).isZero();
    }

    @Test
    void aLossCancelsALikeGainInTheGeometricMean() {
        assertThat(Statistics.geometricMean(4, 0.25)).isCloseTo(1, within(1e-12));
        assertThat(Statistics.geometricMean(1, 3, 9)).isCloseTo(3, within(1e-12));
    }
}
