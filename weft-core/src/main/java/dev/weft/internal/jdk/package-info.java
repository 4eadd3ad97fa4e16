/** The adapter to the JDK's internals. */
@NullMarked
package dev.weft.internal.jdk;

import org.jspecify.annotations.NullMarked;
