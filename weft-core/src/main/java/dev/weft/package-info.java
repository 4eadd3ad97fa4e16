/** The one static import, {@link dev.weft.Weft}. */
@NullMarked
package dev.weft;

import org.jspecify.annotations.NullMarked;
