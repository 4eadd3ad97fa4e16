/** The cost of single operations. */
@NullMarked
package dev.weft.bench.jmh;

import org.jspecify.annotations.NullMarked;
