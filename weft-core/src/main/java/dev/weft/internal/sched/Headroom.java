package dev.weft.internal.sched;

import dev.weft.internal.jdk.Jdk;

import org.jspecify.annotations.Nullable;

/**
 * Tests for spare heap before a step that does lasting harm if memory runs out halfway, such as initialising classes.
 * Nothing is reserved, so another thread may still take the room.
 */
public final class Headroom {
    /** Under half of G1's smallest region, so that it needs no region of its own. */
    private static final int BYTES = 500_000;

    /** Keeps the compiler from removing the allocation. */
    @SuppressWarnings("UnusedVariable")
    private static volatile byte @Nullable [] trial;

    private Headroom() {}

    static boolean exists() {
        try {
            trial = new byte[BYTES];
            trial = null;
            return true;
        } catch (OutOfMemoryError e) {
            return false;
        }
    }

    /** Stays on the carrier. Each failed trial waits for a full collection, which paces the loop. */
    public static void await() {
        while (!exists()) {
            Jdk.yieldCarrier();
        }
    }
}
