package dev.weft.verify;

import java.util.concurrent.locks.LockSupport;

/** Takes up the heap of a JVM that has a small one. One thread adds at a time; any may drop. */
public final class Ballast {
    /** Enough grains for a few objects, but not to load a class. */
    public static final int LITTLE_ROOM = 32;

    /** Enough grains for a thread or a stack, but not to link a lambda. */
    public static final int SOME_ROOM = 500;

    /** The size of the smallest object, in bytes. */
    private static final int GRAIN = 16;

    private record Grain(Object next) {}

    private static volatile Object held = new Grain(null);

    private static volatile boolean full;
    private static volatile boolean dropped;

    private Ballast() {}

    /** Fills the heap to the last word. */
    public static void fill() {
        for (int size = 1 << 16; size > 0; ) {
            try {
                add(size);
            } catch (OutOfMemoryError e) {
                size /= 16;
            }
        }
        try {
            while (true) {
                held = new Grain(held);
            }
        } catch (OutOfMemoryError e) {
            // Not even that fits.
        }
    }

    /** Fills the heap but for this many grains. */
    public static void fill(int room) {
        Object[] spare = {room == 0 ? null : new byte[(room - 1) * GRAIN]};
        held = spare;
        fill();
        spare[0] = null;
    }

    /** As {@link #fill(int)}, and another thread drops it all half a second later. Once in a JVM. */
    public static void fillBriefly(int room) {
        Thread dropper =
                Thread.ofPlatform()
                        .daemon()
                        .start(() -> {
                            while (!full) {
                                LockSupport.parkNanos(1_000_000);
                            }
                            LockSupport.parkNanos(500_000_000);
                            drop();
                            dropped = true;
                        });
        Checks.await(() -> dropper.getState() == Thread.State.TIMED_WAITING, "the thread that frees memory");
        fill(room);
        full = true;
    }

    /** Waits, with no need of memory, for the end of {@link #fillBriefly}. */
    public static void awaitDrop() {
        while (!dropped) {
            LockSupport.parkNanos(1_000_000);
        }
    }

    /**
     * Runs the action with the heap full but for this many grains. One that is refused must not have happened, so it is
     * tried again with twice the room, until it only just fits.
     */
    public static void whileFull(int grains, Runnable action) {
        for (int room = grains; ; room = Math.max(1, 2 * room)) {
            fill(room);
            try {
                action.run();
                return;
            } catch (OutOfMemoryError e) {
                // Again, with more.
            } finally {
                drop();
            }
        }
    }

    /** Holds one more array of this length. */
    public static void add(int length) {
        Object[] more = new Object[length];
        more[0] = held;
        held = more;
    }

    public static void drop() {
        held = null;
    }
}
