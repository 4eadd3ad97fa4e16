package dev.weft.chan.impl;

import dev.weft.chan.Case;
import dev.weft.internal.sched.Selectable;

/** A public case together with the operation behind it. */
public interface SelectCase<T> extends Case<T>, Selectable {
    @Override
    default Case<T> when(boolean enabled) {
        return enabled ? this : Selection.off();
    }
}
