package dev.weft.bench;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/** Calls into the C library of a 64-bit system. */
public final class Libc {
    private static final MethodHandle NANOSLEEP = link("nanosleep", FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS));
    private static final MethodHandle CLOCK = link("clock", FunctionDescriptor.of(JAVA_LONG));
    private static final MemorySegment FIFTY_MILLIS = Arena.global().allocateFrom(JAVA_LONG, 0, 50_000_000);

    private Libc() {}

    /** Holds the calling OS thread for 50 ms. */
    public static void blockThread() {
        try {
            Work.check((int) NANOSLEEP.invokeExact(FIFTY_MILLIS, MemorySegment.NULL), 0);
        } catch (Throwable e) {
            throw new IllegalStateException("nanosleep failed", e);
        }
    }

    /** Returns the process's CPU time. The JDK's own reading moves in steps of 10 ms. */
    static long cpuMicros() {
        try {
            return (long) CLOCK.invokeExact();
        } catch (Throwable e) {
            throw new IllegalStateException("clock failed", e);
        }
    }

    @SuppressWarnings("restricted")
    private static MethodHandle link(String name, FunctionDescriptor signature) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), signature);
    }
}
