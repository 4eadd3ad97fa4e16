/** The {@code weft} command line: one class for each command. */
@NullMarked
package dev.weft.tools;

import org.jspecify.annotations.NullMarked;
