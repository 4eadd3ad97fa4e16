package dev.weft.chan;

/**
 * An operation that {@code select} may choose: a receive, a send, the end of a context or a promise, or {@code
 * otherwise()}. A case holds no state and can be used again. Only Weft's own cases can be selected.
 *
 * @param <T> what choosing the case yields
 */
public interface Case<T> {
    /** This case if {@code enabled}, and otherwise one that is never ready, like a nil channel in Go. */
    Case<T> when(boolean enabled);
}
