package dev.weft.sync;

import static dev.weft.Weft.*;
import static dev.weft.support.Rig.millis;

import static org.assertj.core.api.Assertions.*;

import org.junit.jupiter.api.Test;

import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

class GroupTest {
    private static final Duration FOR_EVER = Duration.ofDays(1);

    @Test
    void theFirstFailureCancelsTheOthersEvenInsideJdkCalls() {
        var failure = new IllegalStateException();
        assertThatThrownBy(
                        () -> {
                            try (var group = Group.open()) {
                                group.go(() -> Thread.sleep(FOR_EVER));
                                group.go(() -> new LinkedBlockingQueue<>().take());
                                group.go(() -> {
                                    throw failure;
                                });
                            }
                        })
                .isSameAs(failure)
                .hasNoSuppressedExceptions();
    }

    @Test
    void aFailureReadThroughAPromiseLeavesTheBlockAsItIs() {
        var failure = new IllegalStateException();
        assertThatThrownBy(
                        () -> {
                            try (var group = Group.open()) {
                                group.async(
                                                () -> {
                                                    throw failure;
                                                })
                                        .await();
                            }
                        })
                .isSameAs(failure);
    }

    @Test
    void aRecursiveCrawlKeepsToTheLimitAndCannotDeadlock() {
        var running = new AtomicInteger();
        var peak = new AtomicInteger();
        var visited = new AtomicInteger();
        try (var group = Group.open(Context.background(), 3)) {
            class Crawl {
                void visit(int depth) {
                    peak.accumulateAndGet(running.incrementAndGet(), Math::max);
                    visited.incrementAndGet();
                    for (int i = 0; depth > 0 && i < 4; i++) {
                        group.go(() -> visit(depth - 1));
                    }
                    gosched();
                    running.decrementAndGet();
                }
            }
            for (int i = 0; i < 10; i++) {
                group.go(() -> new Crawl().visit(3));
            }
        }
        assertThat(visited).hasValue(850);
        assertThat(peak.get()).isBetween(1, 3);
    }

    @Test
    void atTheLimitTryGoRefusesAndAnInterruptedGoStartsNothing() {
        var extra = new AtomicInteger();
        var group = Group.open(Context.background(), 1);
        assertThat(group.tryGo(() -> sleep(FOR_EVER))).isTrue();
        assertThat(group.tryGo(extra::incrementAndGet)).isFalse();
        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> group.go(extra::incrementAndGet)).isInstanceOf(CancellationException.class);
        assertThat(Thread.interrupted()).isTrue();
        group.cancel();
        group.close();
        assertThat(extra).hasValue(0);
        assertThatIllegalStateException().isThrownBy(() -> group.go(() -> {})).withMessageContaining("closed");
    }

    @Test
    void workCutShortByTheParentDoesNotLookLikeSuccess() {
        try (var context = Context.background().withTimeout(millis(5))) {
            var group = Group.open(context);
            group.go(() -> sleep(FOR_EVER));
            assertThatThrownBy(group::close).isInstanceOf(DeadlineExceededException.class);
            assertThat(group.context()).isNotInstanceOf(Context.Cancellable.class);
        }
    }

    @Test
    void anInterruptedCloseCancelsTheMembersAndStillWaits() {
        var cleanedUp = new AtomicBoolean();
        var group = Group.open();
        group.go(() -> {
            try {
                Thread.sleep(FOR_EVER);
            } finally {
                Thread.sleep(20);
                cleanedUp.set(true);
            }
        });
        Thread.currentThread().interrupt();
        assertThatThrownBy(group::close).isInstanceOf(CancellationException.class);
        assertThat(Thread.interrupted()).isTrue();
        assertThat(cleanedUp).isTrue();
    }

    @Test
    void cancellingOnePromiseLeavesTheGroupRunning() {
        try (var group = Group.open()) {
            var slow = group.async(() -> chan().recv());
            assertThat(slow.cancel()).isTrue();
            assertThat(group.async(() -> 5).await()).isEqualTo(5);
            group.await();
            assertThat(group.context().isDone()).isFalse();
        }
    }
}
