package dev.weft.chan;

import org.jspecify.annotations.Nullable;

/**
 * What {@code select} chose. Each number of cases has a sealed type, so a {@code switch} over the result is typed and
 * exhaustive. A value is null for a closed, drained channel and for cases that yield nothing.
 */
public final class Selected {
    private Selected() {}

    /** The result of a select over two cases. */
    public sealed interface Of2<A, B> {}

    /** The result of a select over three cases. */
    public sealed interface Of3<A, B, C> {}

    /** The result of a select over four cases. */
    public sealed interface Of4<A, B, C, D> {}

    /** The result of a select over five cases. */
    public sealed interface Of5<A, B, C, D, E> {}

    /** The result of a select over six cases. */
    public sealed interface Of6<A, B, C, D, E, F> {}

    /** The first case was chosen. */
    public record First<A, B, C, D, E, F>(@Nullable A value)
            implements Of2<A, B>, Of3<A, B, C>, Of4<A, B, C, D>, Of5<A, B, C, D, E>, Of6<A, B, C, D, E, F> {}

    /** The second case was chosen. */
    public record Second<A, B, C, D, E, F>(@Nullable B value)
            implements Of2<A, B>, Of3<A, B, C>, Of4<A, B, C, D>, Of5<A, B, C, D, E>, Of6<A, B, C, D, E, F> {}

    /** The third case was chosen. */
    public record Third<A, B, C, D, E, F>(@Nullable C value)
            implements Of3<A, B, C>, Of4<A, B, C, D>, Of5<A, B, C, D, E>, Of6<A, B, C, D, E, F> {}

    /** The fourth case was chosen. */
    public record Fourth<A, B, C, D, E, F>(@Nullable D value)
            implements Of4<A, B, C, D>, Of5<A, B, C, D, E>, Of6<A, B, C, D, E, F> {}

    /** The fifth case was chosen. */
    public record Fifth<A, B, C, D, E, F>(@Nullable E value) implements Of5<A, B, C, D, E>, Of6<A, B, C, D, E, F> {}

    /** The sixth case was chosen. */
    public record Sixth<A, B, C, D, E, F>(@Nullable F value) implements Of6<A, B, C, D, E, F> {}

    /** The case at {@code index} in a list was chosen. */
    public record At<T>(int index, @Nullable T value) {}
}
