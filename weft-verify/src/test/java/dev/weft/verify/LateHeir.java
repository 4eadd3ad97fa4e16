package dev.weft.verify;

import static dev.weft.verify.Checks.await;

import dev.weft.sched.Scheduler;
import dev.weft.sync.Context;
import dev.weft.sync.Group;
import dev.weft.sync.Promise;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Work that has been accepted falls to the default scheduler while the heap is full, before that has started. It must
 * run once another thread frees memory. The argument names the work. Needs a small heap.
 */
final class LateHeir {
    private static final AtomicBoolean RAN = new AtomicBoolean();

    private LateHeir() {}

    public static void main(String[] args) {
        switch (args[0]) {
            case "future" -> cancelPromise();
            case "callback" -> cancelContext();
            case "member" -> endMember();
            default -> throw new IllegalArgumentException(args[0]);
        }
        Ballast.awaitDrop();
        await(RAN::get, "the work to run");
    }

    private static void cancelPromise() {
        var source = new CompletableFuture<Boolean>();
        var _ = source.whenComplete((_, _) -> RAN.set(true));
        Promise<Boolean> promise;
        try (Scheduler scheduler = Scheduler.builder().procs(1).build()) {
            // Links the call, or the real one is refused and shows nothing.
            scheduler.run(() -> Promise.from(new CompletableFuture<>()).cancel());
            promise = scheduler.call(() -> Promise.from(source));
        }
        Ballast.fillBriefly(0);
        try {
            promise.cancel();
        } finally {
            Ballast.awaitDrop(); // A failure needs memory to be reported.
        }
    }

    private static void cancelContext() {
        Context.background().withCancel().cancel();
        var context = Context.background().withCancel();
        try (Scheduler scheduler = Scheduler.builder().procs(1).build()) {
            scheduler.run(() -> context.onDone(() -> RAN.set(true)));
        }
        Ballast.fillBriefly(Ballast.LITTLE_ROOM);
        context.cancel();
    }

    /** The first member outlives its scheduler, and the second waits for its place. */
    private static void endMember() {
        Scheduler scheduler = Scheduler.builder().procs(1).build();
        scheduler.go(() -> {
            var group = Group.open(Context.background(), 1);
            group.go(() -> {
                group.go(() -> RAN.set(true));
                scheduler.close();
                Thread.yield();
                Ballast.fillBriefly(0);
            });
        });
    }
}
