/** {@code weft run --trace}: from the flight recorder's events to a timeline. */
@NullMarked
package dev.weft.tools.trace;

import org.jspecify.annotations.NullMarked;
