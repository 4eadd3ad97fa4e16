/** Adds preemption checks to class files: in a class loader, at build time, or as an agent. */
@NullMarked
package dev.weft.tools.weave;

import org.jspecify.annotations.NullMarked;
