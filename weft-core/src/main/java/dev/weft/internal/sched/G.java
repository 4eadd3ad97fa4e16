package dev.weft.internal.sched;

import dev.weft.internal.jdk.Jdk;

import org.jspecify.annotations.Nullable;

/**
 * A goroutine: a light record that gets a stack only when a {@link Strand} runs it. Subclasses say what it does and who
 * hears of its end.
 *
 * <p>Invariants. The creator writes every field before the G is queued; afterwards only the strand that runs it does. A
 * G is in at most one queue, once, and never points to its strand.
 */
public abstract class G extends Work {
    static final String UNNAMED = "goroutine";

    /** What few goroutines have, kept apart so that the others stay small. */
    private record Extras(
            String name, @Nullable ClassLoader loader, @Nullable Object inheritedLocals, @Nullable Throwable origin) {}

    long id;
    long parentId;

    /** The {@link Extras}, or for most goroutines just the context class loader. */
    private final @Nullable Object heritage;

    /** Takes the context class loader and the inheritable thread-locals of the caller. */
    protected G(@Nullable String name) {
        Jdk.require();
        Thread creator = Thread.currentThread();
        ClassLoader loader = creator.getContextClassLoader();
        Object inherited = Jdk.inheritLocals(creator);
        Throwable origin = Tracer.recordOrigins ? new Throwable("Started here") : null;
        heritage =
                name == null && inherited == null && origin == null
                        ? loader
                        : new Extras(name == null ? UNNAMED : name, loader, inherited, origin);
    }

    /** Inherits nothing: for the runtime's own goroutines, and those whose thread inherits for them. */
    protected G() {
        heritage = null;
    }

    /** The goroutine's body. */
    protected abstract void run() throws Exception;

    /** Announces the end, after the goroutine has left the scheduler's counts. By default a failure is reported. */
    protected void ended(@Nullable Throwable failure) {
        if (failure != null && !isShutdown(failure)) {
            Failure.report(label(), failure);
        }
    }

    /** What this goroutine has just thrown, as a failure that its holder must read. Never throws. */
    protected final Failure failure(Throwable thrown) {
        try {
            return isShutdown(thrown) ? Failure.known(thrown) : Failure.watched(label(), thrown);
        } catch (OutOfMemoryError | LinkageError | InternalError e) { // The last two: no memory to link with.
            return Failure.known(thrown);
        }
    }

    /** Whether the calling goroutine has only obeyed the interrupt with which its scheduler closes. */
    private static boolean isShutdown(Throwable thrown) {
        // Not through the M: a goroutine that outlives the close has none.
        return Jdk.executorOf(Thread.currentThread()) instanceof Strand strand
                && strand.engine.closing
                && Interruption.explains(thrown);
    }

    /** Called last, with the goroutine that this thread runs next, if any. Must not block. */
    protected void succeededBy(@Nullable G next) {}

    /** Unique within the scheduler, and positive. */
    public final long id() {
        return id;
    }

    /** The id of the goroutine that started this one, or zero. */
    public final long parentId() {
        return parentId;
    }

    /** The name given at the start, or "goroutine". */
    public final String name() {
        return heritage instanceof Extras extras ? extras.name : UNNAMED;
    }

    /** Where the goroutine was started, if that was recorded. */
    public final @Nullable Throwable origin() {
        return heritage instanceof Extras extras ? extras.origin : null;
    }

    /** The name and id, for messages. */
    public final String label() {
        return name().concat(" #").concat(Long.toString(id)); // Linking a + when memory is short can fail for good.
    }

    final void moveInto(Thread thread) {
        if (heritage instanceof Extras extras) {
            Jdk.reset(thread, extras.name, extras.loader, extras.inheritedLocals);
        } else {
            Jdk.reset(thread, UNNAMED, (ClassLoader) heritage, null);
        }
    }
}
