package dev.weft.net;

/**
 * Guesses when a read would find nothing, so that it can wait first and save the system call.
 *
 * <p>A read that came up short has emptied the socket. One that filled its buffer says nothing, and with messages of a
 * fixed size every read does; so a run of tries that found nothing earns a few skips, and one that finds data ends
 * them. A wrong guess costs a trip through the poller, which reports data whenever it came.
 *
 * <p>Invariant: only the reader whose turn it is calls these methods.
 */
final class Forecast {
    static final int MAX_SKIPS = 7;

    private boolean emptied;
    private int misses;
    private int skips;

    /** Whether the read that is beginning should wait first. */
    boolean skips() {
        if (!emptied && skips > 0) {
            skips--;
            return true;
        }
        return emptied;
    }

    /** Learns from, and returns, the count of a read that did not wait first. */
    int tried(int count) {
        misses = count == 0 ? Math.min(misses + 1, MAX_SKIPS + 1) : 0;
        skips = Math.max(0, misses - 1);
        return count;
    }

    /** Learns from the count with which a read ended. */
    void finished(int count, int wanted) {
        emptied = count > 0 && count < wanted;
    }
}
