package dev.weft.test;

import static dev.weft.Weft.*;
import static dev.weft.sync.Context.background;
import static dev.weft.test.Simulation.awaitIdle;
import static dev.weft.test.Virtual.*;

import static org.assertj.core.api.Assertions.*;

import dev.weft.chan.Selected;
import dev.weft.internal.sched.Engine;
import dev.weft.sync.Context;
import dev.weft.sync.DeadlineExceededException;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;

/** Weft's contexts: cancellation, deadlines and callbacks. */
class ContextTest {
    static void awaitDone(Context context) {
        select(List.of(context.done()));
    }

    @Simulated(schedules = 1)
    void theBackgroundIsNeverDone() {
        Context root = background();
        var callback = root.onDone(() -> fail("ran"));
        root.withCancel().cancel();
        assertThat(select(root.done(), after(CENTURY))).isInstanceOf(Selected.Second.class);
        assertThat(root).isNotInstanceOf(Context.Cancellable.class);
        assertThat(root.isDone()).isFalse();
        assertThat(root.cause()).isNull();
        assertThat(root.deadline()).isEmpty();
        root.throwIfDone();
        assertThat(callback.stop()).isTrue();
        assertThat(callback.stop()).isFalse();
    }

    @Simulated
    void cancellingReachesDescendantsAndNobodyElse() {
        var root = background().withCancel();
        var child = root.withCancel();
        var sibling = root.withCancel();
        var grandchild = child.withTimeout(CENTURY);
        go(child::close);
        awaitDone(grandchild);
        assertThat(grandchild.cause()).isExactlyInstanceOf(CancellationException.class).isSameAs(child.cause());
        assertThatThrownBy(grandchild::throwIfDone).isSameAs(child.cause());
        assertThat(child.withCancel().cause()).isSameAs(child.cause());
        assertThat(root.isDone()).isFalse();
        assertThat(sibling.isDone()).isFalse();
        assertThat(Engine.current().timers.size()).isZero();
    }

    @Simulated
    void theFirstCauseStands() {
        var reason = new IOException("first");
        var context = background().withTimeout(SECOND);
        context.cancel(reason);
        context.cancel(new IOException("second"));
        sleep(seconds(2));
        assertThat(context.cause()).isExactlyInstanceOf(CancellationException.class).cause().isSameAs(reason);

        var own = new CancellationException("own");
        var other = background().withCancel();
        other.cancel(own);
        assertThat(other.cause()).isSameAs(own);
    }

    @Simulated
    void aDeadlinePassesOnTime() {
        var timeout = background().withTimeout(seconds(2));
        var deadline = background().withDeadline(at(3));
        sleep(seconds(2).minusNanos(1));
        assertThat(timeout.isDone()).isFalse();
        assertThat(timeout.deadline()).contains(at(2));
        awaitDone(timeout);
        assertThat(now()).isEqualTo(at(2));
        awaitDone(deadline);
        assertThat(now()).isEqualTo(at(3));
        deadline.cancel();
        assertThat(deadline.deadline()).contains(at(3));
        assertThat(List.of(timeout.cause(), deadline.cause())).hasOnlyElementsOfType(DeadlineExceededException.class);
    }

    @Simulated
    void theEarliestDeadlineApplies() {
        var parent = background().withTimeout(seconds(5));
        var later = parent.withCancel().withTimeout(seconds(9));
        var sooner = parent.withDeadline(at(2));
        assertThat(later.deadline()).contains(at(5));
        assertThat(sooner.deadline()).contains(at(2));
        parent.withTimeout(seconds(9)).close();
        awaitDone(sooner);
        assertThat(parent.isDone()).isFalse();
        awaitDone(later);
        assertThat(now()).isEqualTo(at(5));
        assertThat(later.cause()).isInstanceOf(DeadlineExceededException.class);
    }

    @Simulated(schedules = 1)
    void aDeadlineThatHasPassedIsDoneAtOnce() {
        for (Context context :
                List.of(
                        background().withTimeout(Duration.ZERO),
                        background().withTimeout(HUGE.negated()),
                        background().withDeadline(START),
                        background().withDeadline(Instant.MIN))) {
            assertThat(select(context.done(), otherwise())).isInstanceOf(Selected.First.class);
            assertThat(context.cause()).isInstanceOf(DeadlineExceededException.class);
        }
    }

    @Simulated(schedules = 1)
    void aHugeDeadlineNeverPasses() {
        var timeout = background().withTimeout(HUGE);
        var deadline = background().withDeadline(Instant.MAX);
        assertThat(select(timeout.done(), deadline.done(), after(CENTURY))).isInstanceOf(Selected.Third.class);
    }

    @Simulated(schedules = 1)
    void aChildOfADoneContextKeepsItsCauseAndNoTimer() {
        var parent = background().withCancel();
        parent.cancel();
        assertThat(parent.withTimeout(SECOND).cause()).isSameAs(parent.cause());
        assertThat(parent.withTimeout(Duration.ZERO).cause()).isSameAs(parent.cause());
        assertThat(Engine.current().timers.size()).isZero();
    }

    @Simulated(schedules = 300)
    void aCancelThatRacesWithTheDeadlineGivesOneCause() {
        var context = background().withTimeout(SECOND);
        var child =
                async(() -> {
                    sleep(SECOND);
                    return context.withCancel();
                });
        sleep(SECOND);
        context.cancel();
        assertThat(child.await().cause()).isNotNull().isSameAs(context.cause());
    }

    @Simulated(schedules = 1)
    void aDeepAndWideTreeIsCancelledWhole() {
        var root = background().withTimeout(SECOND);
        var leaves = new ArrayList<Context>();
        Context deepest = root;
        for (int i = 0; i < 30_000; i++) {
            leaves.add(deepest.withCancel());
            leaves.add(root.withCancel());
            deepest = deepest.withTimeout(CENTURY);
        }
        assertThat(Engine.current().timers.size()).isOne();
        awaitDone(deepest);
        assertThat(leaves.stream().filter(leaf -> !leaf.isDone())).isEmpty();
        assertThat(deepest.deadline()).contains(at(1));
    }

    @Simulated
    void closingChildrenInAnyOrderKeepsTheOthersAttached() {
        var root = background().withCancel();
        var kept = new ArrayList<Context>();
        for (int i = 0; i < 4; i++) {
            go(root.withCancel()::close);
            kept.add(root.withCancel());
        }
        awaitIdle();
        assertThat(kept).noneMatch(Context::isDone);
        root.cancel();
        assertThat(kept).allMatch(Context::isDone);
    }

    @Simulated
    void onDoneRunsOnceWhenDoneOrAtOnce() {
        var runs = new ArrayList<Instant>();
        var context = background().withTimeout(SECOND);
        var early = context.onDone(() -> runs.add(now()));
        context.onDone(() -> fail("ran")).close();
        sleep(seconds(2));
        context.cancel();
        var late = context.onDone(() -> runs.add(now()));
        assertThat(early.stop()).isFalse();
        assertThat(late.stop()).isFalse();
        awaitIdle();
        assertThat(runs).containsExactly(at(1), at(2));
    }

    @Simulated(schedules = 300)
    void eitherStopWinsOrTheCallbackRuns() {
        var runs = new AtomicInteger();
        var context = background().withCancel();
        go(context::cancel);
        var callback = context.withCancel().onDone(runs::incrementAndGet);
        boolean stopped = callback.stop();
        assertThat(callback.stop()).isFalse();
        awaitIdle();
        assertThat(runs).hasValue(stopped ? 0 : 1);
    }

    @Simulated(schedules = 1)
    void badArgumentsAreNamed() {
        var context = background().withCancel();
        assertThatNullPointerException().isThrownBy(() -> context.withTimeout(null)).withMessage("timeout");
        assertThatNullPointerException().isThrownBy(() -> context.withDeadline(null)).withMessage("deadline");
        assertThatNullPointerException().isThrownBy(() -> context.onDone(null)).withMessage("task");
        assertThatNullPointerException().isThrownBy(() -> context.run(null)).withMessage("block");
        assertThatNullPointerException().isThrownBy(() -> context.call(null)).withMessage("block");
        assertThatNullPointerException().isThrownBy(() -> context.cancel(null)).withMessage("reason");
        assertThat(context.isDone()).isFalse();
    }
}
