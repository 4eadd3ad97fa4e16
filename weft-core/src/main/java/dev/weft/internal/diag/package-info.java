/** Looking inside a scheduler: stacks, the proof that a goroutine is stuck, and events for the flight recorder. */
@NullMarked
package dev.weft.internal.diag;

import org.jspecify.annotations.NullMarked;
