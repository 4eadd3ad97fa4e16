package dev.weft.chan;

import static dev.weft.Weft.*;
import static dev.weft.support.Rig.millis;

import static org.assertj.core.api.Assertions.*;

import dev.weft.Weft;
import dev.weft.chan.Selected.At;
import dev.weft.chan.Selected.First;
import dev.weft.chan.Selected.Second;
import dev.weft.chan.Selected.Sixth;
import dev.weft.chan.Selected.Third;
import dev.weft.support.Rig;

import org.junit.jupiter.api.Test;

import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

class SelectTest {
    @Test
    void theResultIsTypedAndExhaustive() {
        Chan<String> words = chan(1);
        Chan<Integer> numbers = chan(1);
        numbers.send(3);
        int result =
                switch (select(words, numbers, otherwise())) {
                    case First(var word) -> word.length();
                    case Second(var number) -> number + 1;
                    case Third(_) -> -1;
                };
        assertThat(result).isEqualTo(4);
        assertThat(select(words, numbers, otherwise())).isInstanceOf(Third.class);
        assertThat(select(words, words, words, words, words, numbers.sending(5))).isInstanceOf(Sixth.class);
        assertThat(numbers.recv()).isEqualTo(5);
    }

    @Test
    void nullIsRefusedOnlyInALiveCase() {
        Chan<String> out = chan(1);
        Chan<String> ready = chan(1);
        ready.send("untouched");
        assertThat(select(out.sending(null).when(false), otherwise())).isInstanceOf(Second.class);
        assertThatNullPointerException().isThrownBy(() -> select(ready, out.sending(null))).withMessage("value");
        assertThat(select(ready.when(false), otherwise())).isInstanceOf(Second.class);
        assertThat(ready.size()).isEqualTo(1);
        assertThatIllegalArgumentException().isThrownBy(() -> select(otherwise(), otherwise()));
    }

    @Test
    void aSendCaseOnAClosedChannelThrows() {
        Chan<String> out = chan();
        var thrown = new CompletableFuture<Throwable>();
        Rig.parked(scheduler(), () -> thrown.complete(catchThrowable(() -> select(out.sending("a"), chan()))));
        out.close();
        assertThat(thrown.join()).isInstanceOf(ChanClosedException.class);
        assertThatThrownBy(() -> select(out.sending("a"), otherwise())).isInstanceOf(ChanClosedException.class);
    }

    @Test
    void selectsThatSendAndReceiveOnOneChannelMeetEachOtherAndNeverThemselves() {
        Rig.run(
                2,
                () -> {
                    Chan<Integer> chan = chan();
                    var sides =
                            IntStream.range(0, 2)
                                    .mapToObj(side ->
                                            async(() -> {
                                                int balance = 0;
                                                for (int i = 0; i < 20_000; i++) {
                                                    if (select(chan, chan.sending(side)) instanceof First(var other)) {
                                                        assertThat(other).isEqualTo(1 - side);
                                                        balance++;
                                                    } else {
                                                        balance--;
                                                    }
                                                }
                                                return balance;
                                            }))
                                    .toList();
                    assertThat(sides.get(0).await()).isEqualTo(-sides.get(1).await());
                });
    }

    @Test
    void aLongListIsUniformAndCanWait() {
        List<Chan<Integer>> chans = Stream.<Chan<Integer>>generate(Weft::chan).limit(200).toList();
        var selected = new CompletableFuture<At<Integer>>();
        Rig.parked(scheduler(), () -> selected.complete(select(chans)));
        chans.get(150).send(8);
        assertThat(selected.join()).isEqualTo(new At<>(150, 8));

        Stream.of(3, 4, 199).forEach(i -> chans.get(i).close());
        var wins =
                Stream.generate(() -> select(chans).index())
                        .limit(30_000)
                        .collect(Collectors.groupingBy(i -> i, Collectors.counting()));
        assertThat(wins).containsOnlyKeys(3, 4, 199);
        assertThat(wins.values()).allSatisfy(count -> assertThat(count).isBetween(9_400L, 10_600L));
    }

    @Test
    void lostCasesAndAbandonedTimersLeaveNothingOnTheHeap() {
        Rig.run(
                1,
                () -> {
                    Chan<Object> neverRead = chan();
                    Chan<Integer> winner = chan();
                    var references = loseASelect(neverRead, winner);
                    references.forEach(Rig::untilCollected);
                    assertThat(neverRead.tryRecv()).isNull();
                });
    }

    private static List<WeakReference<Object>> loseASelect(Chan<Object> neverRead, Chan<Integer> winner) {
        var offered = new Object();
        var timer = after(Duration.ofDays(1));
        go(() -> winner.send(1));
        assertThat(select(neverRead.sending(offered), timer, winner)).isInstanceOf(Third.class);
        return Stream.of(offered, timer, ticker(millis(1))).map(WeakReference<Object>::new).toList();
    }

    @Test
    void aTickThatCameDueWithinTheTurnBeatsOtherwise() {
        Rig.run(
                1,
                () -> {
                    for (int round = 0; round < 200; round++) {
                        var timer = after(Duration.ofNanos(20_000));
                        Rig.spinFor(20_001);
                        assertThat(select(timer, otherwise())).isInstanceOf(First.class);
                    }
                });
    }

    @Test
    void aTickThatIsDueAtOnceHasItsShareBesideAReadyChannel() {
        Rig.run(
                1,
                () -> {
                    Chan<Integer> ready = chan();
                    ready.close();
                    int ticks = 0;
                    for (int round = 0; round < 2_000; round++) {
                        ticks += select(after(Duration.ZERO), ready) instanceof First ? 1 : 0;
                    }
                    assertThat(ticks).isBetween(800, 1_200);
                });
    }

    @Test
    void aPlatformThreadSeesATickBesideAReadyChannel() {
        Chan<Integer> ready = chan();
        ready.close();
        var timer = after(Duration.ofMillis(20));
        while (select(ready, timer) instanceof First) {}
        assertThat(timer.tryRecv()).isNull();
    }
}
