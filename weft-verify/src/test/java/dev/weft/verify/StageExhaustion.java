package dev.weft.verify;

import static dev.weft.verify.Checks.await;
import static dev.weft.verify.Checks.awaitWaiting;
import static dev.weft.verify.Checks.require;

import dev.weft.Weft;
import dev.weft.sync.Promise;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Stream;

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
        if (args[0].equals("dependants")) {
            keepDependants();
            return;
        }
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

    /** The JDK drops the dependant that meets a full heap. Trying again at once would drop the others, one by one. */
    private static void keepDependants() {
        Weft.run(() -> {}); // Starts an M, so that another try could come at once.
        var source = new CompletableFuture<Boolean>();
        var stage = Promise.from(source).toCompletableFuture();
        var scarce = new AtomicBoolean(true);
        Function<Boolean, byte[]> greedy =
                _ -> {
                    if (scarce.get()) {
                        Ballast.fill();
                    }
                    return new byte[1024];
                };
        var dependants = Stream.generate(() -> stage.thenApply(greedy)).limit(8).toList();
        var spare = new byte[][] {new byte[16_000]};
        Ballast.fill();
        source.complete(true);
        spare[0] = null; // Enough to start the goroutine that tries again.
        LockSupport.parkNanos(500_000_000);
        scarce.set(false);
        Ballast.drop();
        await(() -> dependants.stream().filter(CompletableFuture::isDone).count() >= 7, "the other dependants");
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
