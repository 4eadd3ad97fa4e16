// Batching: flush when a batch is full, when a ticker says that it has waited long enough, and at the end.

import static dev.weft.Weft.*;

import dev.weft.chan.RecvChan;
import dev.weft.chan.Selected.First;
import dev.weft.chan.Selected.Second;

static final int BATCH_SIZE = 4;

void main() {
    RecvChan<Integer> events =
            produce(
                    0,
                    out -> {
                        for (int event = 1; event <= 12; event++) {
                            out.send(event);
                            if (event == 6) {
                                sleep(Duration.ofMillis(300)); // A lull, in which only the ticker can flush.
                            }
                        }
                    });

    var batch = new ArrayList<Integer>();
    try (var ticker = ticker(Duration.ofMillis(100))) {
        while (true) {
            switch (select(events, ticker)) {
                case First(var event) when event == null -> {
                    flush("end", batch);
                    return;
                }
                case First(var event) -> {
                    batch.add(event);
                    if (batch.size() == BATCH_SIZE) {
                        flush("full", batch);
                    }
                }
                case Second(_) -> flush("tick", batch);
            }
        }
    }
}

void flush(String reason, List<Integer> batch) {
    if (!batch.isEmpty()) {
        IO.println(reason + " " + batch);
        batch.clear();
    }
}
