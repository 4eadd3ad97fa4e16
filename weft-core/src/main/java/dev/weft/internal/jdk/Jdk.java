package dev.weft.internal.jdk;

import org.jspecify.annotations.Nullable;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.VarHandle;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Everything that Weft knows about the JDK's internals.
 *
 * <p>The handles are constants, so the JIT compiles each method here to a direct access. {@link #require()} must have
 * returned before any other method is called: where the JDK is closed to us or differs, the handles are null.
 */
public final class Jdk {
    private static final Handles HANDLES = new Handles();
    private static final @Nullable String PROBLEM = HANDLES.problem;

    private static final MethodHandle NEW_THREAD = HANDLES.newThread;
    private static final MethodHandle START = HANDLES.start;
    private static final MethodHandle CARRIER = HANDLES.carrier;
    private static final MethodHandle YIELD_CARRIER = HANDLES.yieldCarrier;
    private static final MethodHandle PIN = HANDLES.pin;
    private static final MethodHandle UNPIN = HANDLES.unpin;
    private static final MethodHandle INHERIT = HANDLES.inherit;
    private static final MethodHandle STACK_PROBE = HANDLES.stackProbe;
    private static final MethodHandle READ_INT = HANDLES.readInt;
    private static final VarHandle STACK = HANDLES.stack;
    private static final VarHandle CHUNK = HANDLES.chunk;
    private static final VarHandle CHUNK_WORDS = HANDLES.chunkWords;
    private static final VarHandle STATE = HANDLES.state;
    private static final VarHandle CONTINUATION = HANDLES.continuation;
    private static final VarHandle EXECUTOR = HANDLES.executor;
    private static final VarHandle NAME = HANDLES.name;
    private static final VarHandle LOADER = HANDLES.loader;
    private static final VarHandle HANDLER = HANDLES.handler;
    private static final VarHandle LOCALS = HANDLES.locals;
    private static final VarHandle INHERITABLE = HANDLES.inheritable;
    private static final VarHandle SCOPES = HANDLES.scopes;

    /** The JDK links a method handle a second time, with a class of its own, by this call at the latest. */
    private static final int CALLS_TO_LINK = 130;

    private static final int CACHE_LINE = 64;
    private static final int MOST_WARMED = 16 * CACHE_LINE;

    private static final int NO_INHERITANCE = HANDLES.noInheritance;
    private static final int STARTED = HANDLES.started;
    private static final int PARKED = HANDLES.parked;
    private static final int UNPARKED = HANDLES.unparked;
    private static final int YIELDED = HANDLES.yielded;
    private static final int UNBLOCKED = HANDLES.unblocked;
    private static final int TIMED_PARKING = HANDLES.timedParking;
    private static final int TIMED_WAITING = HANDLES.timedWaiting;

    static {
        if (PROBLEM == null) {
            // Links these calls now, since in a wake-up there may be no stack or memory to do it with.
            yieldCarrier();
            Thread never = newThread(null, "", false, Thread.currentThread());
            var _ = move(never, PARKED, UNPARKED);
            var _ = makeRunnable(never);
            var _ = hasYielded(never);
            var _ = executorOf(never);
            for (int i = 0; i < CALLS_TO_LINK; i++) {
                var _ = carrier();
                ensureStack();
                invoke(PIN);
                invoke(UNPIN);
            }
        }
    }

    private Jdk() {}

    /** Throws, on every call, an exception that says what to do if this JVM cannot run Weft. */
    public static void require() {
        if (PROBLEM != null) {
            throw new IllegalStateException(PROBLEM, HANDLES.cause);
        }
    }

    /** Throws {@link StackOverflowError} now unless a page of stack is free. See {@link Generated#stackProbe}. */
    public static void ensureStack() {
        try {
            STACK_PROBE.invokeExact();
        } catch (Throwable t) {
            throw unchecked(t);
        }
    }

    /** The OS thread under the caller. The answer is stale after anything that can unmount a virtual thread. */
    public static Thread carrier() {
        try {
            return (Thread) CARRIER.invokeExact();
        } catch (Throwable t) {
            throw unchecked(t);
        }
    }

    /** An unstarted virtual thread that submits itself to {@code executor} whenever it can run. */
    public static Thread newThread(@Nullable Executor executor, String name, boolean inherit, Runnable body) {
        try {
            return (Thread) NEW_THREAD.invokeExact(executor, name, inherit ? 0 : NO_INHERITANCE, body);
        } catch (Throwable t) {
            throw unchecked(t);
        }
    }

    /** A thread container that shows {@code threads} to {@code jcmd} and holds none of them itself. */
    public static Object newContainer(Supplier<Stream<Thread>> threads) {
        try {
            Object container = HANDLES.newContainer.invoke(threads);
            HANDLES.registerContainer.invoke(container);
            return container;
        } catch (Throwable t) {
            throw unchecked(t);
        }
    }

    /** Starts a virtual thread in a container from {@link #newContainer}. */
    public static void start(Thread thread, Object container) {
        try {
            START.invokeExact(thread, container);
        } catch (Throwable t) {
            throw unchecked(t);
        }
    }

    /** The task that the virtual thread hands to its executor; running it mounts the thread, if it is runnable. */
    public static Runnable continuationOf(Thread thread) {
        return (Runnable) CONTINUATION.get(thread); // Final field.
    }

    /**
     * Whether running the thread's continuation would mount it, after making a parked thread runnable without the round
     * trip through its executor. To the thread that is a wake-up with no permit, which {@code park} allows. It is a
     * full fence.
     */
    public static boolean makeRunnable(Thread thread) {
        int state = (int) STATE.getVolatile(thread); // The same accesses as VirtualThread.unpark.
        if (state == PARKED) {
            return move(thread, PARKED, UNPARKED);
        }
        VarHandle.fullFence();
        return state == YIELDED || state == UNPARKED || state == STARTED || state == UNBLOCKED;
    }

    /**
     * For a carrier whose continuation has just thrown. The JDK schedules the time-out of a sleep or a {@code wait}
     * after the thread has unmounted, and if that fails leaves it where not even an interrupt reaches it. This makes
     * such a thread runnable, as after a spurious wake-up, and says whether it was one.
     */
    public static boolean abandonTimeout(Thread thread) {
        return move(thread, TIMED_PARKING, UNPARKED) || move(thread, TIMED_WAITING, UNBLOCKED);
    }

    private static boolean move(Thread thread, int from, int to) {
        return STATE.compareAndSet(thread, from, to);
    }

    /** Loads what resuming the thread will read. The result means nothing, but must be kept for the loads to happen. */
    public static int warm(Thread thread) {
        int sum = 0;
        try {
            // The state was written after the stack, so a parked thread's chunk is whole.
            Object chunk = (int) STATE.getAcquire(thread) == PARKED ? CHUNK.get(STACK.get(thread)) : null;
            int bytes = chunk == null ? 0 : Math.min(Long.BYTES * (int) CHUNK_WORDS.get(chunk), MOST_WARMED);
            for (int at = bytes; at > 0; at -= CACHE_LINE) {
                sum += (int) READ_INT.invokeExact(chunk, (long) at); // Within the chunk, which also has a header.
            }
        } catch (OutOfMemoryError e) { // No memory to link these calls, and nothing depends on them.
        } catch (Throwable t) {
            throw unchecked(t);
        }
        return sum;
    }

    /** The executor of a virtual thread; null for a platform thread. */
    public static @Nullable Executor executorOf(Thread thread) {
        return thread.isVirtual() ? (Executor) EXECUTOR.get(thread) : null; // Final field.
    }

    /** Whether the thread left its carrier in {@code Thread.yield} and has not run since. */
    public static boolean hasYielded(Thread thread) {
        return (int) STATE.getVolatile(thread) == YIELDED;
    }

    /** Offers the core to another OS thread, without unmounting the caller. */
    public static void yieldCarrier() {
        try {
            invoke(YIELD_CARRIER);
        } catch (VirtualMachineError e) {
            // No room for the second linking, which is not done ahead because each yield can cost a time slice.
        }
    }

    /** Runs {@code action} with the caller held on its carrier, even if it contends for a monitor. */
    public static void runPinned(Runnable action) {
        boolean virtual = Thread.currentThread().isVirtual();
        if (virtual) {
            invoke(PIN);
        }
        try {
            action.run();
        } finally {
            if (virtual) {
                invoke(UNPIN);
            }
        }
    }

    /**
     * What to do when a park has thrown {@link StackOverflowError}: taking a stack off its carrier needs further stack
     * for each frame, however much is free for calls. Parks pinned instead, for at most {@code nanos} unless zero.
     */
    public static void parkPinned(long nanos) {
        invoke(PIN);
        try {
            if (nanos == 0) {
                LockSupport.park();
            } else {
                LockSupport.parkNanos(nanos);
            }
        } finally {
            invoke(UNPIN);
        }
    }

    /** The scheduler of stock virtual threads. */
    public static Executor stockScheduler() {
        try {
            return (Executor) HANDLES.stockScheduler.invoke();
        } catch (Throwable t) {
            throw unchecked(t);
        }
    }

    /** Runs a chore on a stock virtual thread, where unlike on the pool's own threads a failure has a handler. */
    public static void runAside(Runnable chore) {
        newThread(stockScheduler(), "weft-chore", false, chore).start();
    }

    /** A copy of the caller's inheritable thread-locals as a child should see them, or null if it has none. */
    public static @Nullable Object inheritLocals(Thread current) {
        Object map = INHERITABLE.get(current); // Only the thread itself uses this field.
        try {
            return map == null ? null : (Object) INHERIT.invokeExact(map);
        } catch (Throwable t) {
            throw unchecked(t);
        }
    }

    /** Makes the calling thread look new. Fields are tested before they are written, which avoids GC barriers. */
    public static void reset(Thread current, String name, @Nullable ClassLoader loader, @Nullable Object inherited) {
        // Plain accesses: between goroutines nobody else has a reason to look at the thread.
        if (LOCALS.get(current) != null) {
            LOCALS.set(current, (Object) null);
        }
        if (INHERITABLE.get(current) != inherited) {
            INHERITABLE.set(current, inherited);
        }
        if ((String) NAME.get(current) != name) {
            NAME.set(current, name);
        }
        if ((ClassLoader) LOADER.get(current) != loader) {
            LOADER.set(current, loader);
        }
        if (HANDLER.get(current) != null) {
            HANDLER.set(current, (Object) null);
        }
    }

    /** Whether the calling thread has left a structured scope open, which only its end cleans up. */
    public static boolean hasOpenScope(Thread current) {
        return SCOPES.get(current) != null; // Only the thread itself writes this field.
    }

    private static void invoke(MethodHandle handle) {
        try {
            handle.invokeExact();
        } catch (Throwable t) {
            throw unchecked(t);
        }
    }

    @SuppressWarnings("unchecked") // None of the methods behind the handles has a checked exception.
    static <X extends Throwable> RuntimeException unchecked(Throwable t) throws X {
        throw (X) t;
    }
}
