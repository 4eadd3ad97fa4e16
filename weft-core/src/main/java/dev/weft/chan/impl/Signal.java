package dev.weft.chan.impl;

import dev.weft.internal.sched.Event;

/** An event as a case: ready for ever once it has happened. */
public final class Signal extends Event implements SelectCase<Void> {
    /** A signal that has not been given. */
    public Signal() {}
}
