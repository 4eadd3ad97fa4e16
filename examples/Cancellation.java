// Cancellation: a context stops a generator once its reader has had enough, and a deadline stops a blocked JDK call.

import static dev.weft.Weft.*;

import dev.weft.chan.Chan;
import dev.weft.chan.Selected.First;
import dev.weft.chan.SendChan;
import dev.weft.sync.Context;
import dev.weft.sync.Promise;

void main() throws InterruptedException {
    Chan<Integer> squares = chan();
    try (var context = Context.background().withCancel()) {
        Promise<Integer> sent = async(() -> generate(context, squares));
        for (int i = 0; i < 3; i++) {
            IO.println("received " + squares.recv());
        }
        context.cancel();
        IO.println("the generator stopped after " + sent.await());
    }

    try (var context = Context.background().withTimeout(Duration.ofMillis(50))) {
        context.run(() -> Thread.sleep(Duration.ofHours(1)));
    } catch (CancellationException e) {
        IO.println("the sleep ended with " + e.getClass().getSimpleName());
    }
}

/** Sends squares until it is cancelled, and returns how many were taken. */
int generate(Context context, SendChan<Integer> out) {
    int sent = 0;
    while (select(out.sending((sent + 1) * (sent + 1)), context.done()) instanceof First) {
        sent++;
    }
    return sent;
}
