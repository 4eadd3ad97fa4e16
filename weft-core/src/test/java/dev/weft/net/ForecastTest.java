package dev.weft.net;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ForecastTest {
    private final Forecast forecast = new Forecast();

    /** Plays reads that fill their buffers, and returns how many of them waited first. */
    private int skipsIn(int reads, boolean dataIsThere) {
        int skipped = 0;
        for (int i = 0; i < reads; i++) {
            if (forecast.skips()) {
                skipped++;
            } else {
                forecast.tried(dataIsThere ? 64 : 0);
            }
            forecast.finished(64, 64);
        }
        return skipped;
    }

    @Test
    void aShortReadIsFollowedByAWait() {
        forecast.finished(10, 64);
        assertThat(skipsIn(100, true)).isOne();
    }

    @Test
    void theEndOfTheStreamIsNotAShortRead() {
        forecast.finished(-1, 64);
        assertThat(forecast.skips()).isFalse();
    }

    @Test
    void fixedSizeRequestsRarelyTryFirst() {
        skipsIn(100, false);
        assertThat(skipsIn(800, false)).isEqualTo(700);
    }

    @Test
    void aBurstEndsTheSkipping() {
        skipsIn(100, false);
        assertThat(skipsIn(1000, true)).isLessThanOrEqualTo(Forecast.MAX_SKIPS);
    }

    @Test
    void aBodyIsNeverWaitedForAfterItsHeader() {
        for (int message = 0; message < 100; message++) {
            skipsIn(1, false);
            assertThat(skipsIn(1, true)).isZero();
        }
    }
}
