package dev.weft.verify;

import static dev.weft.verify.Checks.await;
import static dev.weft.verify.Checks.awaitWaiting;
import static dev.weft.verify.Checks.require;

import dev.weft.sync.Promise;

import java.util.concurrent.CompletableFuture;

/**
 * Settles a promise with the heap full, in the way that the argument names. Once there is memory again, the future that
 * it was made from and the one made from it must both have heard. Needs a small heap.
 */
final class StageExhaustion {
    /** Grains left free, so that memory runs out at a different step each time. */
    private static final int[] ROOM = {0, 1, 2, 4, 16, 64};

    private final CompletableFuture<Boolean> source = new CompletableFuture<>();
    private final Promise<Boolean> promise = Promise.from(source);
    private final CompletableFuture<Boolean> stage = promise.toCompletableFuture();
    private final Thread reader = Thread.ofPlatform().daemon().unstarted(stage::join);

    private StageExhaustion() {
        reader.setUncaughtExceptionHandler((_, _) -> {});
        reader.start();
        awaitWaiting(reader);
    }

    public static void main(String[] args) {
        for (int room : ROOM) {
            var check = new StageExhaustion();
            switch (args[0]) {
                case "cancel" -> check.cancel(room);
                case "fail" -> check.fail(room);
                case "succeed" -> check.succeed(room);
                default -> throw new IllegalArgumentException(args[0]);
            }
            await(() -> !check.reader.isAlive(), "the future's reader to wake");
        }
    }

    private void cancel(int room) {
        Ballast.whileFull(room, promise::cancel);
        await(source::isCancelled, "the source to be cancelled");
        await(stage::isCancelled, "the stage to be cancelled");
    }

    private void fail(int room) {
        var thrown = new IllegalStateException();
        Ballast.whileFull(room, () -> source.completeExceptionally(thrown));
        await(stage::isCompletedExceptionally, "the stage to fail");
        Throwable heard = stage.exceptionNow();
        require(heard.equals(thrown) || heard instanceof OutOfMemoryError, "the stage has the wrong failure");
    }

    private void succeed(int room) {
        Ballast.whileFull(room, () -> source.complete(true));
        await(stage::isDone, "the stage to complete");
        require(stage.join(), "the stage has the wrong value");
    }
}
