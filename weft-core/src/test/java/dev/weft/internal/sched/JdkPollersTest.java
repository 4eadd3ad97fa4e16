package dev.weft.internal.sched;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.support.Rig;

import org.junit.jupiter.api.Test;

import java.util.concurrent.CompletableFuture;

class JdkPollersTest {
    @Test
    void thePollersFindANewHostAfterOneThatClosedAsTheyWokeIt() throws Exception {
        var pollers = new JdkPollers();
        try (var scheduler = Rig.scheduler(1)) {
            pollers.woke(scheduler.call(Engine::current));
        }
        assertThat(carrierOfNextTurn(pollers)).isNotInstanceOf(M.class);
        try (var scheduler = Rig.scheduler(1)) {
            pollers.woke(scheduler.call(Engine::current));
            assertThat(carrierOfNextTurn(pollers)).isInstanceOf(M.class);
        }
    }

    private static Thread carrierOfNextTurn(JdkPollers pollers) throws Exception {
        return CompletableFuture.supplyAsync(Thread::currentThread, pollers).get();
    }
}
