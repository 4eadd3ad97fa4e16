package dev.weft.sched;

/**
 * A scheduler's counts at about one moment.
 *
 * @param procs how many goroutines may run at once
 * @param threads how many OS threads carry goroutines
 * @param goroutines how many have started and not ended
 * @param steals how often a processor took work from another
 * @param handoffs how often a processor was taken from a thread that was blocked or would not give way
 * @param preemptions how often a goroutine gave way because it was asked to
 */
public record Stats(int procs, int threads, long goroutines, long steals, long handoffs, long preemptions) {}
