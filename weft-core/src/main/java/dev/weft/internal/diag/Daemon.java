package dev.weft.internal.diag;

/** The threads of diagnostics, which keep nothing of their starter's alive. */
public final class Daemon {
    private Daemon() {}

    /** Starts one. */
    public static void start(String name, Runnable body) {
        Thread thread = Thread.ofPlatform().daemon().name(name).inheritInheritableThreadLocals(false).unstarted(body);
        thread.setContextClassLoader(null);
        thread.start();
    }
}
