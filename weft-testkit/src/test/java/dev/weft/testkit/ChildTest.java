package dev.weft.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

import java.time.Duration;
import java.util.concurrent.Semaphore;

class ChildTest {
    static final class Hangs {
        public static void main(String[] args) throws InterruptedException {
            Thread stuck = Thread.ofVirtual().name("stuck-for-good").start(new Semaphore(0)::acquireUninterruptibly);
            System.out.println("started");
            stuck.join();
        }
    }

    @Test
    void aChildThatOverrunsIsDumpedAndKilled() throws Exception {
        Process process;
        try (var child = Child.jvm(Hangs.class).start()) {
            process = child.process();
            child.awaitOutput("started");
            assertThatThrownBy(() -> child.await(Duration.ZERO))
                    .hasMessageContainingAll("did not end", "started", "stuck-for-good");
        }
        assertThat(process.isAlive()).isFalse();
    }

    @Test
    void aFailureShowsWhatTheChildPrinted() throws Exception {
        Child.Result result = Child.java("--no-such-option").run();
        assertThatThrownBy(result::assertSuccess).hasMessageContainingAll("Exit status 1", "--no-such-option");
    }
}
