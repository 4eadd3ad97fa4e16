/** Channels, and the cases and results of select. */
@NullMarked
package dev.weft.chan;

import org.jspecify.annotations.NullMarked;
