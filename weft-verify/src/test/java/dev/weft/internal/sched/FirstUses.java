package dev.weft.internal.sched;

import static dev.weft.verify.Checks.await;
import static dev.weft.verify.Checks.require;

import dev.weft.internal.jdk.Jdk;
import dev.weft.sync.Context;
import dev.weft.verify.Ballast;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;

/**
 * Takes the step that the argument names for the first time in the JVM, with the heap full. Each is one whose failure
 * would be for good. Needs a small heap.
 */
public final class FirstUses {
    private FirstUses() {}

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "probe" -> wantProbe(0);
            case "halfProbe" -> wantProbe(Ballast.SOME_ROOM);
            case "handles" -> callHandles();
            case "deadline" -> expire();
            case "cancel" -> cancel();
            default -> throw new IllegalArgumentException(args[0]);
        }
    }

    private static void wantProbe(int room) {
        Engine.shared(); // Links what a monitor would have, or the request is refused before it has begun.
        require(!ThreadProbe.isLoaded(false), "the probe was loaded already");
        var warm = new CountDownLatch(1);
        if (room > 0) {
            Jdk.runAside(warm::countDown); // Leaves the room to the probe.
            await(() -> warm.getCount() == 0, "a chore to run");
        }
        Ballast.fillBriefly(room);
        try {
            ThreadProbe.isLoaded(true);
        } catch (OutOfMemoryError e) {
            // The monitor survives that, and asks again at its next tick.
        }
        Ballast.awaitDrop();
        await(() -> ThreadProbe.isLoaded(true), "the probe to load");
    }

    /** The JDK links a method handle again once it has been called often, which could be in the middle of a wake-up. */
    private static void callHandles() {
        Engine.shared();
        callHandles(1);
        Ballast.fill();
        try {
            callHandles(150);
        } finally {
            Ballast.drop();
        }
    }

    private static void callHandles(int times) {
        for (int i = 0; i < times; i++) {
            var _ = Jdk.carrier();
            Jdk.ensureStack();
            Jdk.parkPinned(1);
            Jdk.yieldCarrier();
        }
    }

    /** A timer that lacks memory fires again, but the goroutine that it has started runs once. */
    private static void expire() throws Exception {
        Rig rig = Rig.withManualClock();
        Context context = Context.background().withTimeout(Duration.ofNanos(1));
        rig.advance(1);
        var expiry = (G) rig.engine.urgent.poll();
        Ballast.fill();
        try {
            expiry.run();
        } finally {
            Ballast.drop();
        }
        require(context.isDone(), "the deadline was lost");
    }

    /** If it had to initialise a class, and memory ran out just then, no context could be cancelled again. */
    private static void cancel() {
        var context = Context.background().withCancel();
        var attempts = new int[1];
        Ballast.whileFull(
                Ballast.LITTLE_ROOM,
                () -> {
                    attempts[0]++;
                    context.cancel();
                });
        require(attempts[0] == 1 && context.isDone(), "cancelling had a class to load");
    }
}
