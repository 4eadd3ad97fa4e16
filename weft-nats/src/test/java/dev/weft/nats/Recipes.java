package dev.weft.nats;

import static dev.weft.Weft.after;
import static dev.weft.Weft.select;

import dev.weft.chan.Selected.First;
import dev.weft.chan.Selected.Second;
import dev.weft.sync.Group;

import io.nats.client.Connection;

import java.time.Duration;
import java.util.function.Consumer;

/** The code in docs/nats.md. */
final class Recipes {
    private Recipes() {}

    static String submit(Connection connection) {
        try (var queue = WorkQueue.open(connection, "thumbnails", Codec.utf8())) {
            queue.sender().send("cat.png");
            return switch (select(queue.sender().sending("dog.png"), after(Duration.ofSeconds(20)))) {
                case First(_) -> "stored";
                case Second(_) -> "no room";
            };
        }
    }

    static void work(Connection connection, Consumer<String> resize) {
        try (var queue = WorkQueue.open(connection, "thumbnails", Codec.utf8());
                var workers = Group.open()) {
            for (int i = 0; i < 8; i++) {
                workers.go(() -> {
                    for (Delivery<String> delivery : queue.deliveries()) {
                        resize.accept(delivery.value());
                        delivery.ack();
                    }
                });
            }
        }
    }
}
