package dev.weft.internal.sched;

/** Where in its waker's queues a woken goroutine goes. */
public enum Placement {
    /** The run-next slot: the waker is likely to wait for an answer. */
    NEXT,
    /** Behind a short queue, so that a buffer can fill before it is emptied; otherwise the run-next slot. */
    BATCHED,
    /** The back of the queue. */
    LAST,
    /** Ahead of ordinary work: a timer or a socket is due. */
    URGENT
}
