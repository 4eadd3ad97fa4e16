/** Goroutines that run a task. */
@NullMarked
package dev.weft.sched.impl;

import org.jspecify.annotations.NullMarked;
