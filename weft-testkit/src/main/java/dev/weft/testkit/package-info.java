/** What the tests of every module share: a time-out that prints a thread dump, and a child-process runner. */
@NullMarked
package dev.weft.testkit;

import org.jspecify.annotations.NullMarked;
