package dev.weft.internal.sched;

import java.lang.ref.Cleaner;
import java.util.concurrent.CompletionException;

/**
 * A failure on its way from one goroutine to another. If its holder drops it unread, it is reported.
 *
 * <p>Invariant: the cleaner's action does not refer to this object, so it runs once no holder does.
 */
public final class Failure {
    private static final int MAX_SUPPRESSED = 16;

    private static final class Cleaning {
        static final Cleaner CLEANER = Cleaner.create();
    }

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
        Cleaning.CLEANER.register(failure, failure.state);
        return failure;
    }

    /** A failure that may be dropped, because it was asked for or has been reported. */
    public static Failure known(Throwable thrown) {
        return new Failure(new Unread("", thrown));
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
        switch (read()) {
            case RuntimeException unchecked -> throw unchecked;
            case Error error -> throw error;
            case Throwable checked -> throw new CompletionException(checked);
        }
    }

    /** Attaches a later failure, up to a bound. */
    public void suppress(Throwable later) {
        Throwable first = state.thrown;
        if (later != first && first.getSuppressed().length < MAX_SUPPRESSED) {
            first.addSuppressed(later);
        }
    }

    /**
     * Gives a failure to the calling thread's uncaught-exception handler, with a thread that bears {@code label} as its
     * name. As in the JVM, what the handler throws is only printed.
     */
    public static void report(String label, Throwable thrown) {
        Thread current = Thread.currentThread();
        try {
            Thread named = Thread.ofVirtual().name(label).unstarted(() -> {});
            current.getUncaughtExceptionHandler().uncaughtException(named, thrown);
        } catch (Throwable fromHandler) {
            System.err.println("The uncaught-exception handler threw " + fromHandler + " for " + label + ": " + thrown);
        }
    }
}
