// A time-out: select waits for an answer or for the clock, whichever comes first.

import static dev.weft.Weft.*;

import dev.weft.chan.Selected.First;
import dev.weft.chan.Selected.Second;
import dev.weft.sync.Promise;

void main() {
    ask("quick service", Duration.ofMillis(10), Duration.ofSeconds(30));
    ask("slow service", Duration.ofHours(1), Duration.ofMillis(100));
}

void ask(String service, Duration takes, Duration patience) {
    Promise<Integer> answer =
            async(() -> {
                sleep(takes);
                return 42;
            });
    switch (select(answer.done(), after(patience))) {
        case First(_) -> IO.println(service + ": " + answer.await());
        case Second(_) -> {
            answer.cancel(); // Or the goroutine would work on for nobody.
            IO.println(service + ": timed out");
        }
    }
}
