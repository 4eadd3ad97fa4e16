package dev.weft.internal.sched;

import static dev.weft.verify.Checks.await;
import static dev.weft.verify.Checks.require;

import dev.weft.verify.Ballast;

/** Wants the thread probe for the first time with the heap full. It must load later. Needs a small heap. */
public final class ProbeExhaustion {
    private ProbeExhaustion() {}

    public static void main(String[] args) {
        Engine.shared(); // Links what a monitor would have, or the request is refused before it has begun.
        require(!ThreadProbe.isLoaded(false), "the probe was loaded already");
        Ballast.fill();
        try {
            ThreadProbe.isLoaded(true);
        } catch (OutOfMemoryError e) {
            // The monitor survives that, and asks again at its next tick.
        }
        Ballast.drop();
        await(() -> ThreadProbe.isLoaded(true), "the probe to load");
    }
}
