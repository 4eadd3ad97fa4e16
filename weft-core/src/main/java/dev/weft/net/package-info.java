/** TCP and Unix-domain sockets whose waits the scheduler serves itself. */
@NullMarked
package dev.weft.net;

import org.jspecify.annotations.NullMarked;
