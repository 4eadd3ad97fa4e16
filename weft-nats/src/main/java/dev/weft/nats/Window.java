package dev.weft.nats;

import dev.weft.Weft;
import dev.weft.chan.Chan;

import java.time.Duration;

/**
 * Permits to ask the broker. It does not announce room in a full queue, so after a refusal the window shrinks to one
 * probe at a time, however many senders wait, and the first success opens it again.
 *
 * <p>Invariants. Each of the {@link #SIZE} permits is in the channel, with a sender, or counted in {@code withheld}.
 * While any is withheld, a probe is due or a permit is in circulation. The monitor guards the fields.
 */
final class Window {
    static final int SIZE = 1024;
    private static final Duration SHORTEST_PAUSE = Duration.ofMillis(1);
    private static final Duration LONGEST_PAUSE = Duration.ofMillis(50);

    final Chan<Boolean> permits = Weft.chan(SIZE);
    private int withheld = SIZE;
    private Duration pause = SHORTEST_PAUSE;
    private boolean probeDue;

    Window() {
        release(SIZE);
    }

    /** Takes back a permit whose use met no resistance. */
    synchronized void open() {
        pause = SHORTEST_PAUSE;
        release(++withheld);
    }

    /** Takes back a permit whose job was refused. */
    synchronized void shrink() {
        withheld++;
        while (permits.tryRecv() != null) {
            withheld++;
        }
        if (!probeDue) {
            probeDue = true;
            Weft.afterFunc(pause, this::probe);
            Duration doubled = pause.multipliedBy(2);
            pause = doubled.compareTo(LONGEST_PAUSE) < 0 ? doubled : LONGEST_PAUSE;
        }
    }

    private synchronized void probe() {
        probeDue = false;
        release(Math.min(1, withheld));
    }

    private void release(int count) {
        withheld -= count;
        for (int i = 0; i < count; i++) {
            permits.trySend(true); // Fails only once the sender is closed.
        }
    }
}
