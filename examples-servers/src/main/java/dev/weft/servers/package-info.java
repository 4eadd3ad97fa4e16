/** One small service on two servers. Only the line that chooses the executor knows of Weft. */
@NullMarked
package dev.weft.servers;

import org.jspecify.annotations.NullMarked;
