/** A scheduler's statistics as Micrometer meters. */
@NullMarked
package dev.weft.micrometer;

import org.jspecify.annotations.NullMarked;
