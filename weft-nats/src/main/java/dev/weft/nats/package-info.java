/** Jobs between machines, on a NATS broker. Start at {@link dev.weft.nats.WorkQueue}. */
@NullMarked
package dev.weft.nats;

import org.jspecify.annotations.NullMarked;
