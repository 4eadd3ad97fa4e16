/** The implementation of channels and select. */
@NullMarked
package dev.weft.chan.impl;

import org.jspecify.annotations.NullMarked;
