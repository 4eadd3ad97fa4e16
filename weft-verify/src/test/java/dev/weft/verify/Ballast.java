package dev.weft.verify;

/** Takes up the heap of a JVM that has a small one. One thread adds at a time; any may drop. */
public final class Ballast {
    private static volatile Object[] held;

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
