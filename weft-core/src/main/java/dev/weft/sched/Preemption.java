package dev.weft.sched;

import dev.weft.internal.sched.Requests;

/** The preemption point that the weaver inserts. A long loop in unwoven code may call it by hand. */
public final class Preemption {
    private Preemption() {}

    /** Gives way if the calling goroutine has been asked to. Otherwise, and on other threads, reads one variable. */
    public static void check() {
        if (Requests.raised != 0) {
            Requests.answer();
        }
    }
}
