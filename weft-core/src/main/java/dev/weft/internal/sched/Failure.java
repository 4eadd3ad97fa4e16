package dev.weft.internal.sched;

import org.jspecify.annotations.Nullable;

import java.lang.ref.Cleaner;
import java.util.concurrent.CompletionException;

/**
 * A failure on its way from one goroutine to another. If its holder drops it unread, it is reported.
 *
 * <p>Invariant: the cleaner's action does not refer to this object, so it runs once no holder does.
 */
public final class Failure {
    private static final int MAX_SUPPRESSED = 16;

    /** Stands in for a failure that there was no memory to carry, so that whoever waits still hears of one. */
    private static final Failure NO_MEMORY =
            new Failure(new Unread("", new OutOfMemoryError("A goroutine failed, with no memory left to say why")));

    /** Not in a holder class, whose initialiser would fail for good if memory were short. A second does no harm. */
    private static volatile @Nullable Cleaner cleaner;

    private static final class Unread implements Runnable {
        final String label;
        final Throwable thrown;
        volatile boolean read;

        Unread(String label, Throwable thrown) {
            this.label = label;
            this.thrown = thrown;
        }

        @Override
        public void run() {
            if (!read) {
                report(label, thrown);
            }
        }
    }

    private final Unread state;

    private Failure(Unread state) {
        this.state = state;
    }

    /** A failure of the goroutine with this label that somebody must read. */
    public static Failure watched(String label, Throwable thrown) {
        var failure = new Failure(new Unread(label, thrown));
        Director director = Director.current();
        if (director != null && director.takesWatch(label, failure)) {
            return failure;
        }
        Cleaner shared = cleaner;
        if (shared == null) {
            shared = Cleaner.create();
            cleaner = shared;
        }
        shared.register(failure, failure.state);
        return failure;
    }

    /** A failure that may be dropped, because it was asked for or has been reported. */
    public static Failure known(Throwable thrown) {
        try {
            return new Failure(new Unread("", thrown));
        } catch (OutOfMemoryError e) {
            return NO_MEMORY;
        }
    }

    /** The exception, for a reader who takes responsibility for it. */
    public Throwable read() {
        state.read = true;
        return state.thrown;
    }

    /** The exception, which still has to be read. */
    public Throwable peek() {
        return state.thrown;
    }

    /** Whether anybody has read it. */
    public boolean wasRead() {
        return state.read;
    }

    /** Throws the exception, a checked one inside a {@link CompletionException}. */
    public RuntimeException rethrow() {
        Throwable thrown = read();
        if (thrown instanceof Error error) { // A pattern switch would need memory to link.
            throw error;
        }
        throw thrown instanceof RuntimeException unchecked ? unchecked : new CompletionException(thrown);
    }

    /** Attaches a later failure, up to a bound. */
    public void suppress(Throwable later) {
        Throwable first = state.thrown;
        try {
            if (later != first && this != NO_MEMORY && first.getSuppressed().length < MAX_SUPPRESSED) {
                first.addSuppressed(later);
            }
        } catch (OutOfMemoryError e) {
            // It is dropped, as one beyond the bound is.
        }
    }

    /**
     * Gives a failure to the calling thread's uncaught-exception handler, with a thread that bears {@code label} as its
     * name. As in the JVM, what the handler throws is only printed.
     */
    public static void report(String label, Throwable thrown) {
        Director director = Director.current();
        if (director != null && director.takesUncaught(label, thrown)) {
            return;
        }
        Thread current = Thread.currentThread();
        try {
            Thread named = Thread.ofVirtual().name(label).unstarted(() -> {});
            current.getUncaughtExceptionHandler().uncaughtException(named, thrown);
        } catch (Throwable fromHandler) {
            System.err.println("The uncaught-exception handler threw " + fromHandler + " for " + label + ": " + thrown);
        }
    }
}
