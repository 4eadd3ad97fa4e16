package dev.weft.internal.sched;

/**
 * Notices when goroutines on this M mostly fight those on another for a lock or a channel. Two cores that pass one
 * cache line to and fro are slower than one, so all but one of the fighting Ms step back: they leave their work in the
 * global queue and nap before they look for more.
 *
 * <p>Invariants. Only the M's OS thread touches the plain fields. An M steps back only if another crowded M has just
 * said that it stays, so the work goes on; and a nap is short, so a wrong guess costs little. The scheduler's {@code
 * stayer} fields are hints, whose races cost one nap.
 */
public final class Crowding {
    /** A collision counts for this many bounces, each of which is a few cache misses. */
    private static final int COLLISION = 6;

    private static final int SAMPLE = 16 * COLLISION;

    /** A sample within this time means that the M spends half of it waiting for cache lines. */
    private static final long WINDOW = SAMPLE * 700L;

    private static final long STAYER_FRESH = 200_000;
    private static final long MIN_NAP = 100_000;
    private static final long MAX_NAP = 2_000_000;

    private final M m;
    private int score;
    private long sampleStart;
    private long lastStepBack;
    private long nap;
    private boolean steppingBack;

    Crowding(M m) {
        this.m = m;
    }

    /** Notes that the caller found a channel or a lock in use by a running thread. */
    public static void collided() {
        count(COLLISION);
    }

    /** Notes that the caller has used a channel or a lock that another OS thread used last. */
    static void bounced() {
        count(1);
    }

    private static void count(int points) {
        M m = M.current();
        if (m != null && (m.crowding.score += points) >= SAMPLE) {
            m.crowding.judge();
        }
    }

    private void judge() {
        long now = Clock.nanoTime();
        boolean crowded = now - sampleStart < WINDOW;
        score = 0;
        sampleStart = now;
        Engine engine = m.engine;
        if (!crowded || steppingBack || m.reserved != null || engine.director != null) {
            return;
        }
        if (engine.stayer == m.threadId() || now - engine.stayerSince > STAYER_FRESH) {
            engine.stayer = m.threadId();
            engine.stayerSince = now;
            return;
        }
        nap = now - lastStepBack < 2 * nap + 5 * MIN_NAP ? Math.min(MAX_NAP, 2 * nap) : MIN_NAP;
        lastStepBack = now;
        steppingBack = true;
        m.requests.post(Requests.STEP_BACK | Requests.LOOK);
    }

    boolean isSteppingBack() {
        return steppingBack;
    }

    /** How long to nap now; zero unless the M is stepping back. */
    long takeNap() {
        boolean due = steppingBack;
        steppingBack = false;
        return due ? Math.max(MIN_NAP, nap) : 0;
    }
}
