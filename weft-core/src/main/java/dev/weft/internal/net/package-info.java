/** Socket readiness: the poller that a scheduler drives, and the waits of one socket. */
@NullMarked
package dev.weft.internal.net;

import org.jspecify.annotations.NullMarked;
