/** The commands that start contestants in turn and compare what they report. */
@NullMarked
package dev.weft.bench.harness;

import org.jspecify.annotations.NullMarked;
