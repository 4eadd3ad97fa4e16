/** The workloads on Weft, written against its public API alone. */
@NullMarked
package dev.weft.bench.goroutines;

import org.jspecify.annotations.NullMarked;
