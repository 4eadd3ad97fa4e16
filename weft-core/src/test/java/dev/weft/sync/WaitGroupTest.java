package dev.weft.sync;

import static dev.weft.Weft.*;

import static org.assertj.core.api.Assertions.*;

import dev.weft.chan.Chan;
import dev.weft.support.Rig;
import dev.weft.support.Uncaught;

import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;

class WaitGroupTest {
    @Test
    void awaitsEveryTaskAndCanBeUsedAgain() {
        Rig.run(
                2,
                () -> {
                    var group = new WaitGroup();
                    var other = new WaitGroup();
                    var ran = new AtomicInteger();
                    for (int round = 1; round <= 20; round++) {
                        for (int i = 0; i < 5_000; i++) {
                            (i % 100 == 0 ? other : group)
                                    .go(i % 7 == 0 ? () -> async(ran::incrementAndGet).await() : ran::incrementAndGet);
                        }
                        group.await();
                        other.await();
                        assertThat(ran).hasValue(round * 5_000);
                    }
                });
    }

    @Test
    void theCountCannotFallBelowZero() {
        var group = new WaitGroup();
        group.add(1);
        assertThatIllegalStateException().isThrownBy(() -> group.add(-2));
        group.done();
        group.await();
        assertThatIllegalStateException().isThrownBy(group::done);
    }

    @Test
    void awaitThrowsTheFirstFailureWithABoundedNumberOfOthers() {
        try (var uncaught = new Uncaught()) {
            Rig.runWithoutRetakes(
                    1,
                    () -> {
                        var group = new WaitGroup();
                        Chan<Boolean> gate = chan();
                        for (int i = 0; i < 100; i++) {
                            group.go(() -> {
                                gate.recv();
                                throw new IOException("member");
                            });
                        }
                        Thread self = Thread.currentThread();
                        go(() -> {
                            Rig.until(() -> self.getState() == Thread.State.WAITING);
                            gate.close();
                        });
                        Throwable thrown = catchThrowable(group::await);
                        assertThat(thrown).isInstanceOf(CompletionException.class).hasRootCauseMessage("member");
                        assertThat(thrown.getCause().getSuppressed()).hasSize(16);
                        group.go(() -> {});
                        group.await();
                    });
            assertThat(uncaught.thrown()).noneMatch(thrown -> "member".equals(thrown.getMessage()));
        }
    }

    @Test
    void aFailureWhileNobodyAwaitsIsAlsoReportedAtOnce() {
        try (var uncaught = new Uncaught()) {
            var group = new WaitGroup();
            var failure = new IllegalStateException();
            group.go(() -> {
                throw failure;
            });
            uncaught.await(failure::equals);
            assertThatThrownBy(group::await).isSameAs(failure);
        }
    }
}
