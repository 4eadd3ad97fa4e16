// A 10 ms heartbeat beside threads that only compute: first on stock virtual threads, then the same code on Weft.

import static dev.weft.Weft.*;

volatile boolean stop;
volatile long sink;

void main() throws InterruptedException {
    measure("stock virtual threads", Thread::startVirtualThread);
    measure("Weft", task -> go(task::run));
}

void measure(String name, Executor threads) throws InterruptedException {
    int processors = Runtime.getRuntime().availableProcessors();
    var computing = new CountDownLatch(processors);
    var ended = new CountDownLatch(processors + 1);
    var beats = new AtomicInteger();
    stop = false;

    // A virtual thread inherits the scheduler of the one that starts it, so start them from a platform thread.
    Thread.ofPlatform()
            .start(() -> {
                for (int i = 0; i < processors; i++) {
                    threads.execute(() -> {
                        computing.countDown();
                        compute();
                        ended.countDown();
                    });
                }
            });
    computing.await();
    Thread.ofPlatform()
            .start(() ->
                    threads.execute(() -> {
                        while (!stop) {
                            beats.incrementAndGet();
                            LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
                        }
                        ended.countDown();
                    }));

    sleep(Duration.ofSeconds(1));
    stop = true;
    ended.await();
    IO.println(name + ": " + beats + " beats in a second");
}

void compute() {
    long x = 1;
    while (!stop) {
        x = x * 6364136223846793005L + 1442695040888963407L;
    }
    sink = x;
}
