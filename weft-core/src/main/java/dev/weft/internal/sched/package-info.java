/** G, M and P: queues, parking, timers and the monitor. */
@NullMarked
package dev.weft.internal.sched;

import org.jspecify.annotations.NullMarked;
