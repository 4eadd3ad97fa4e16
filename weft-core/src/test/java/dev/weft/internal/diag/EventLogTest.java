package dev.weft.internal.diag;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class EventLogTest {
    @Test
    void whatDoesNotFitIsCountedOnce() {
        var log = new EventLog();
        for (int i = 0; i < 200_000; i++) {
            log.add(EventLog.Kind.WAKE, null, i, 0, 1, 0, "");
        }
        EventLog.Batch batch = log.take();
        assertThat(batch.dropped()).isPositive().isEqualTo(200_000 - batch.entries().size());
        assertThat(log.take().dropped()).isZero();
    }
}
