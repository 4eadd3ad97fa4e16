package dev.weft.sched;

import dev.weft.internal.sched.ThreadLock;

/**
 * A scope in which the calling goroutine always runs on the same OS thread, and nothing else runs there: Go's {@code
 * LockOSThread}, for native libraries with per-thread state. Scopes nest. If the goroutine ends inside one, the OS
 * thread ends too. On a platform thread the scope changes nothing.
 */
public final class LockedThread implements AutoCloseable {
    private final ThreadLock lock = ThreadLock.acquire();

    private LockedThread() {}

    /**
     * Opens a scope.
     *
     * @throws IllegalStateException on a virtual thread that is not a goroutine
     */
    public static LockedThread open() {
        return new LockedThread();
    }

    /**
     * Ends the scope; closing again does nothing.
     *
     * @throws WrongThreadException if another thread opened it
     */
    @Override
    public void close() {
        lock.release();
    }
}
