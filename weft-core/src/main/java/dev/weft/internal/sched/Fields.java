package dev.weft.internal.sched;

import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.VarHandle;

/** Finds the handle of a class's own field in one line. */
public final class Fields {
    private Fields() {}

    /** The handle of the field {@code name} in the class that made {@code lookup}. */
    public static VarHandle handle(Lookup lookup, String name, Class<?> type) {
        try {
            return lookup.findVarHandle(lookup.lookupClass(), name, type);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("No field " + name, e);
        }
    }

    static VarHandle staticHandle(Lookup lookup, String name, Class<?> type) {
        try {
            return lookup.findStaticVarHandle(lookup.lookupClass(), name, type);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("No static field " + name, e);
        }
    }
}
