/** Schedulers, their statistics, and what they know about their goroutines. */
@NullMarked
package dev.weft.sched;

import org.jspecify.annotations.NullMarked;
