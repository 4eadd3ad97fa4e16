package dev.weft.internal.sched;

/**
 * A thread that only sleeps for as long as an M lives.
 *
 * <p>HotSpot keeps four handles for each OS thread, side by side in order of starting, and writes two of them at every
 * switch of virtual threads. Two Ms started in a row would share that cache line, which can double the cost of their
 * switches. A thread started in between keeps them apart, but only while it lives: its place is then given out again.
 */
final class Spacer extends Thread {
    private final M m;

    Spacer(M m) {
        super(null, null, m.getName().concat("-spacer"), 0, false);
        setDaemon(true);
        setContextClassLoader(null);
        this.m = m;
    }

    @Override
    public void run() {
        while (m.isAlive()) {
            try {
                m.join();
            } catch (InterruptedException e) {
                // Nothing but the M's end concerns this thread.
            }
        }
    }
}
