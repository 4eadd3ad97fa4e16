package dev.weft.internal.sched;

/** What a run queue holds: an unstarted {@link G}, a {@link Strand} to resume, or a {@link Guest}. */
public abstract class Work {
    /** When this became runnable, if it was sampled for {@link Counters}; otherwise zero. Races only lose samples. */
    int readyStamp;

    Work() {}
}
