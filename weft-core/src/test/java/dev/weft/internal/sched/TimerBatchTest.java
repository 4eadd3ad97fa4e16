package dev.weft.internal.sched;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

import java.util.ArrayList;

class TimerBatchTest {
    @Test
    void aTimerThatLacksMemoryDoesNotHoldUpTheOneThatWouldFreeIt() {
        var fired = new ArrayList<String>();
        var heap = new P(0).timers;
        heap.add(
                new Timer() {
                    @Override
                    protected void fire() {
                        if (fired.isEmpty()) {
                            throw new OutOfMemoryError();
                        }
                        fired.add("needs");
                    }
                },
                1);
        heap.add(
                new Timer() {
                    @Override
                    protected void fire() {
                        fired.add("frees");
                    }
                },
                2);
        var scratch = new Timer[4];
        assertThat(heap.fireDue(2, scratch)).isEqualTo(2);
        assertThat(fired).containsExactly("frees", "needs");
        assertThat(scratch).containsOnlyNulls();
    }
}
