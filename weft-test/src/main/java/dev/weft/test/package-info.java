/** Tests of concurrent code in virtual time, on schedules that a seed picks and replays. */
@NullMarked
package dev.weft.test;

import org.jspecify.annotations.NullMarked;
