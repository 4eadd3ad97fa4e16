/** The workloads on stock virtual threads and {@code java.util.concurrent}. */
@NullMarked
package dev.weft.bench.threads;

import org.jspecify.annotations.NullMarked;
