/** The rows, the process that measures them, and the work that Java contestants share. */
@NullMarked
package dev.weft.bench;

import org.jspecify.annotations.NullMarked;
