package dev.weft.sync;

import dev.weft.internal.sched.Failure;

import org.jspecify.annotations.Nullable;

import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;

/** The first failure among some goroutines, with the later ones suppressed in it. Recording one needs no memory. */
final class FirstFailure {
    private static final AtomicReferenceFieldUpdater<FirstFailure, @Nullable Failure> FIRST =
            AtomicReferenceFieldUpdater.newUpdater(FirstFailure.class, Failure.class, "first");

    private volatile @Nullable Failure first;

    @Nullable Failure get() {
        return first;
    }

    void record(Failure failure) {
        while (!FIRST.compareAndSet(this, null, failure)) {
            Failure earlier = first;
            if (earlier != null) {
                earlier.suppress(failure.read());
                return;
            }
        }
    }

    void clear() {
        first = null;
    }
}
