/** Locks, wait groups, promises, contexts and groups. */
@NullMarked
package dev.weft.sync;

import org.jspecify.annotations.NullMarked;
