package dev.weft.internal.sched;

import org.jspecify.annotations.Nullable;

/**
 * What a scheduler is built with.
 *
 * @param retakes whether the monitor takes Ps from stuck Ms; tests of the plain scheduling rules switch it off
 */
public record Settings(int procs, int maxThreads, long idleTimeoutNanos, boolean retakes, @Nullable Director director) {
    public static final int MAX_PROCS = 4096;
    public static final int DEFAULT_MAX_THREADS = 10_000;
    public static final long DEFAULT_IDLE_TIMEOUT = 10_000_000_000L;

    /** The defaults, with this many processors. */
    public static Settings of(int procs) {
        return new Settings(procs, DEFAULT_MAX_THREADS, DEFAULT_IDLE_TIMEOUT, true, null);
    }

    /** From {@code -Dweft.procs}, then {@code WEFT_PROCS}, then the JVM, which honours a container's quota. */
    public static int defaultProcs() {
        String source = "-Dweft.procs";
        String text = System.getProperty("weft.procs", "");
        if (text.isBlank()) {
            source = "WEFT_PROCS";
            text = System.getenv().getOrDefault(source, "");
        }
        if (text.isBlank()) {
            return Math.min(MAX_PROCS, Runtime.getRuntime().availableProcessors());
        }
        try {
            return checkProcs(Integer.parseInt(text.strip()), source);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException(source + " must be a whole number, not \"" + text + "\"", e);
        }
    }

    /** Returns a valid number of processors, or throws an exception that names the argument. */
    public static int checkProcs(int procs, String name) {
        if (procs < 1 || procs > MAX_PROCS) {
            throw new IllegalArgumentException(name + " must be from 1 to " + MAX_PROCS + ", not " + procs);
        }
        return procs;
    }
}
