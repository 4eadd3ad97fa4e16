/** Compiles, loads and starts a program that is given as a source file. */
@NullMarked
package dev.weft.tools.launch;

import org.jspecify.annotations.NullMarked;
