package dev.weft.verify;

/** Takes up the heap of a JVM that has a small one. One thread adds at a time; any may drop. */
public final class Ballast {
    /** The size of the smallest object, in bytes. */
    private static final int GRAIN = 16;

    private record Grain(Object next) {}

    private static volatile Object held = new Grain(null);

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

    /**
     * Runs the action with the heap full but for this many grains. One that is refused must not have happened, so it is
     * tried again with twice the room, until it only just fits.
     */
    public static void whileFull(int grains, Runnable action) {
        for (int room = grains; ; room = Math.max(1, 2 * room)) {
            Object[] spare = {room == 0 ? null : new byte[(room - 1) * GRAIN]};
            held = spare;
            fill();
            spare[0] = null;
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
