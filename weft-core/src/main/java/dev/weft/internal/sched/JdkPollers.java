package dev.weft.internal.sched;

import dev.weft.internal.jdk.Jdk;

import org.jspecify.annotations.Nullable;

import java.util.concurrent.Executor;

/**
 * The executor of the JDK's own socket pollers, which are virtual threads. A poller that has lately woken goroutines
 * runs as a guest of their scheduler, so that those wake-ups are local pushes and no further OS thread competes for the
 * cores. Otherwise it runs where it would without Weft.
 *
 * <p>Invariant: every turn goes to a scheduler that will run it; one that closes or is stuck passes its guests on. The
 * fields only choose which, so races on them do not matter.
 */
final class JdkPollers implements Executor {
    static final JdkPollers INSTANCE = new JdkPollers();

    /** How many turns in a row may wake no goroutine before the pollers go back. */
    private static final int CREDIT = 16;

    private @Nullable Engine host;
    private int credit;

    /** Notes that the JDK is waking a goroutine of {@code engine}, and says whether a poller is doing so. */
    static boolean isWaking(Engine engine) {
        if (Jdk.executorOf(Thread.currentThread()) != INSTANCE || engine.director != null) {
            return false;
        }
        INSTANCE.woke(engine);
        return true;
    }

    /** Renews the credit. Writes only once a turn, or if the host has gone and left its credit unspent. */
    void woke(Engine engine) {
        if (credit != CREDIT || host == null) {
            credit = CREDIT;
            host = engine;
        }
    }

    /** Sends no more turns to a scheduler that is stuck. */
    void leave(Engine stuck) {
        if (host == stuck) {
            host = null;
        }
    }

    @Override
    public void execute(Runnable continuation) {
        Engine engine = host;
        if (engine == null || engine.closing || --credit < 0) {
            host = null;
            Jdk.stockScheduler().execute(continuation);
            return;
        }
        M m = engine.currentM();
        if (m != null && m.isResubmitting(continuation)) {
            m.resubmit(new Guest(continuation), false);
        } else {
            engine.submit(new Guest(continuation), Placement.URGENT);
        }
    }
}
