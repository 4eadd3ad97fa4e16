package dev.weft.internal.sched;

/** One turn of a virtual thread that Weft did not create: started inside a goroutine, it inherited the executor. */
public final class Guest extends Work {
    final Runnable continuation;

    Guest(Runnable continuation) {
        this.continuation = continuation;
    }
}
