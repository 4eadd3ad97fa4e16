package dev.weft.test;

/** Something that can take the next step: a goroutine, or a timer that is due. */
abstract sealed class Contender permits Actor, Contender.DueTimer {
    /** The highest goes first. It does not change while the contender is queued. */
    double priority;

    static final class DueTimer extends Contender {
        final Runnable firing;

        DueTimer(Runnable firing) {
            this.firing = firing;
        }
    }
}
