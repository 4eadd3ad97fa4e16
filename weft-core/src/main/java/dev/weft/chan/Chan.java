package dev.weft.chan;

/**
 * A channel: first in, first out, for values and for waiters. Any thread may use either end.
 *
 * @param <T> the type of the values
 */
public interface Chan<T> extends SendChan<T>, RecvChan<T> {}
