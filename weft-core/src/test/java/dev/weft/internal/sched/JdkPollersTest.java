package dev.weft.internal.sched;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.internal.jdk.Jdk;
import dev.weft.sched.Scheduler;
import dev.weft.support.Rig;

import org.junit.jupiter.api.Test;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;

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

    @Test
    void aHostWhoseThreadsAreAllStuckPassesTheTurnOn() throws Exception {
        var pollers = new JdkPollers();
        var stuck = new CountDownLatch(1);
        var release = new CompletableFuture<Void>();
        try (var scheduler = Scheduler.builder().procs(1).maxThreads(1).build()) {
            pollers.woke(scheduler.call(Engine::current));
            scheduler.go(() ->
                    Jdk.runPinned(() -> {
                        stuck.countDown();
                        release.join();
                    }));
            try {
                stuck.await();
                assertThat(carrierOfNextTurn(pollers)).isNotInstanceOf(M.class);
            } finally {
                release.complete(null);
            }
        }
    }

    private static Thread carrierOfNextTurn(JdkPollers pollers) throws Exception {
        return CompletableFuture.supplyAsync(Thread::currentThread, pollers).get();
    }
}
