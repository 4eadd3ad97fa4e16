package dev.weft.sched;

/** A scheduler as JMX shows it. See {@link Scheduler#registerMBean}. */
public interface SchedulerMXBean {
    /** See {@link Scheduler#stats}. */
    Stats getStats();

    /** See {@link Scheduler#procs}. */
    int getProcs();

    /** See {@link Scheduler#setProcs}. */
    void setProcs(int procs);

    /** See {@link Scheduler#dump}. */
    String dump();

    /** {@link Scheduler#leaks} as text. Costs a full collection or two. */
    String leaks();
}
