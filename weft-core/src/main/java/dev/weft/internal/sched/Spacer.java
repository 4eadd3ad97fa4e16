package dev.weft.internal.sched;

/**
 * A thread that only sleeps for as long as another lives.
 *
 * <p>HotSpot keeps 32 bytes of handles for each OS thread, side by side in order of starting, and writes them at every
 * switch of virtual threads. Two Ms started in a row would share that cache line, which can double the cost of their
 * switches. Two threads started in between keep them apart, but only while they live: the place is then given out
 * again.
 */
final class Spacer extends Thread {
    private final Thread leader;

    private Spacer(Thread leader, String name) {
        super(null, null, name, 0, false);
        setDaemon(true);
        setContextClassLoader(null);
        this.leader = leader;
    }

    /** Starts the spacers of an M that has just started, as far as the OS allows. */
    static void follow(M m) {
        try {
            for (int i = 0; i < 2; i++) {
                var spacer = new Spacer(m.lastToEnd, m.engine.name.concat("-spacer"));
                spacer.start();
                m.lastToEnd = spacer;
            }
        } catch (OutOfMemoryError e) {
            // The M is only slower without them.
        }
    }

    @Override
    @SuppressWarnings("ThreadJoinLoop") // The loop ends only once the join has returned.
    public void run() {
        while (true) {
            try {
                leader.join();
                return;
            } catch (InterruptedException e) {
                // Nothing but the leader's end concerns this thread.
            }
        }
    }
}
