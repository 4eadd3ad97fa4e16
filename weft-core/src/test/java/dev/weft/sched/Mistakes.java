package dev.weft.sched;

import static dev.weft.Weft.after;
import static dev.weft.Weft.async;
import static dev.weft.Weft.chan;
import static dev.weft.Weft.go;
import static dev.weft.Weft.produce;
import static dev.weft.Weft.select;
import static dev.weft.Weft.sleep;
import static dev.weft.Weft.ticker;

import dev.weft.chan.Chan;
import dev.weft.chan.RecvChan;
import dev.weft.sync.Context;
import dev.weft.sync.Group;
import dev.weft.sync.Mutex;
import dev.weft.sync.Once;
import dev.weft.sync.Promise;
import dev.weft.sync.RWMutex;
import dev.weft.sync.WaitGroup;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.Lock;

/** Classic concurrency mistakes, each with the line that puts it right. */
final class Mistakes {
    interface Program {
        void run(boolean fixed) throws Exception;
    }

    /** {@code stuck} has the wait reason of each goroutine that the mistake leaves stuck. */
    record Mistake(String name, List<String> stuck, Program program) {}

    private static final String SEND = "chan send";
    private static final String RECEIVE = "chan receive";
    private static final String LOCK = "Mutex.lock";
    private static final String AWAIT = "WaitGroup.await";

    /** Those that stop the main goroutine. */
    static final List<Mistake> DEADLOCKS =
            List.of(
                    new Mistake("send with no receiver", List.of(SEND), fixed -> chan(fixed ? 1 : 0).send(1)),
                    new Mistake(
                            "one receive too many",
                            List.of(RECEIVE),
                            fixed -> {
                                Chan<Integer> results = chan();
                                go(() -> results.send(1));
                                for (int i = 0; i < (fixed ? 1 : 2); i++) results.recv();
                            }),
                    new Mistake(
                            "missing close",
                            List.of(RECEIVE),
                            fixed -> {
                                Chan<Integer> numbers = chan();
                                go(() -> {
                                    numbers.send(1);
                                    if (fixed) numbers.close();
                                });
                                numbers.forEach(_ -> {});
                            }),
                    new Mistake(
                            "buffer filled before the consumer starts",
                            List.of(SEND),
                            fixed -> {
                                Chan<Integer> jobs = chan(2);
                                if (fixed) go(() -> jobs.forEach(_ -> {}));
                                for (int i = 0; i < 3; i++) jobs.send(i);
                                jobs.close();
                            }),
                    new Mistake(
                            "both sides send first",
                            List.of(SEND, SEND),
                            fixed -> {
                                Chan<Integer> there = chan();
                                Chan<Integer> back = chan();
                                go(() -> {
                                    if (fixed) there.recv();
                                    back.send(1);
                                });
                                there.send(1);
                                back.recv();
                            }),
                    new Mistake("lock order", List.of(LOCK, LOCK), Mistakes::lockOrder),
                    new Mistake(
                            "locking twice",
                            List.of(LOCK),
                            fixed -> {
                                var mutex = new Mutex();
                                mutex.lock();
                                if (fixed) mutex.unlock();
                                mutex.lock();
                            }),
                    new Mistake(
                            "early return with the lock held",
                            List.of(LOCK),
                            fixed -> {
                                var mutex = new Mutex();
                                async(
                                                () -> {
                                                    mutex.lock();
                                                    if (fixed) mutex.unlock();
                                                    return 0;
                                                })
                                        .await();
                                mutex.lock();
                            }),
                    new Mistake(
                            "upgrading a read lock",
                            List.of("RWMutex.writeLock"),
                            fixed -> {
                                var lock = new RWMutex();
                                lock.readLock().lock();
                                if (fixed) lock.readLock().unlock();
                                lock.writeLock().lock();
                            }),
                    new Mistake(
                            "sending under the lock that the receiver needs",
                            List.of(SEND, LOCK),
                            fixed -> {
                                var mutex = new Mutex();
                                Chan<Integer> updates = chan();
                                mutex.lock();
                                go(() -> {
                                    mutex.lock();
                                    updates.recv();
                                });
                                if (fixed) mutex.unlock();
                                updates.send(1);
                            }),
                    new Mistake(
                            "WaitGroup miscount",
                            List.of(AWAIT),
                            fixed -> {
                                var group = new WaitGroup();
                                group.add(fixed ? 2 : 3);
                                go(group::done);
                                go(group::done);
                                group.await();
                            }),
                    new Mistake(
                            "awaiting the senders before receiving",
                            List.of(AWAIT, SEND, SEND),
                            fixed -> {
                                var group = new WaitGroup();
                                Chan<Integer> results = chan(fixed ? 2 : 0);
                                group.go(() -> results.send(1));
                                group.go(() -> results.send(2));
                                group.await();
                            }),
                    new Mistake(
                            "signal before the wait",
                            List.of("Condition.await"),
                            fixed -> {
                                var mutex = new Mutex();
                                var ready = mutex.newCondition();
                                mutex.lock();
                                if (fixed) {
                                    go(() -> {
                                        mutex.lock();
                                        ready.signal();
                                        mutex.unlock();
                                    });
                                } else {
                                    ready.signal();
                                }
                                ready.await();
                            }),
                    new Mistake(
                            "Once waits for its other caller",
                            List.of("Promise.await", "Once.run"),
                            fixed -> {
                                var once = new Once();
                                once.run(() -> {
                                    Promise<Integer> other =
                                            async(() -> {
                                                once.run(() -> {});
                                                return 0;
                                            });
                                    if (!fixed) other.await();
                                });
                            }),
                    new Mistake(
                            "select with its only sender switched off",
                            List.of("select"),
                            fixed -> {
                                Chan<Integer> ready = chan(1);
                                ready.send(1);
                                select(ready.when(fixed), chan());
                            }),
                    new Mistake(
                            "Group member that nobody cancels",
                            List.of("Group.await", RECEIVE),
                            fixed -> {
                                try (var group = Group.open()) {
                                    Chan<Integer> never = chan();
                                    group.go(never::recv);
                                    if (fixed) never.close();
                                }
                            }),
                    new Mistake(
                            "stopped ticker",
                            List.of(RECEIVE),
                            fixed -> {
                                try (var ticks = ticker(Duration.ofMillis(1))) {
                                    if (!fixed) ticks.stop();
                                    ticks.recv();
                                }
                            }),
                    new Mistake(
                            "JDK latch miscount",
                            List.of("CountDownLatch.await"),
                            fixed -> {
                                var latch = new CountDownLatch(fixed ? 1 : 2);
                                go(latch::countDown);
                                latch.await();
                            }),
                    new Mistake(
                            "future that nobody completes",
                            List.of("CompletableFuture.join"),
                            fixed -> {
                                var future = new CompletableFuture<Integer>();
                                if (fixed) go(() -> future.complete(1));
                                future.join();
                            }));

    /** Those that the main goroutine survives. */
    static final List<Mistake> LEAKS =
            List.of(
                    new Mistake(
                            "send after a time-out",
                            List.of(SEND),
                            fixed -> {
                                Chan<Integer> reply = chan(fixed ? 1 : 0);
                                var timedOut = new CountDownLatch(1);
                                go(() -> {
                                    timedOut.await();
                                    reply.send(1);
                                });
                                select(reply, after(Duration.ofMillis(1)));
                                timedOut.countDown();
                            }),
                    new Mistake(
                            "only the first answer is taken",
                            List.of(SEND, SEND),
                            fixed -> {
                                Chan<Integer> answers = chan(fixed ? 3 : 0);
                                for (int i = 0; i < 3; i++) go(() -> answers.send(1));
                                answers.recv();
                            }),
                    new Mistake(
                            "workers never told to stop",
                            List.of(RECEIVE, RECEIVE),
                            fixed -> {
                                Chan<Integer> jobs = chan();
                                for (int i = 0; i < 2; i++) go(() -> jobs.forEach(_ -> {}));
                                jobs.send(1);
                                if (fixed) jobs.close();
                            }),
                    new Mistake(
                            "abandoned generator",
                            List.of(SEND),
                            fixed -> {
                                RecvChan<Integer> numbers =
                                        produce(
                                                0,
                                                out -> {
                                                    out.send(1);
                                                    out.send(2);
                                                });
                                numbers.recv();
                                if (fixed) numbers.recv();
                            }),
                    new Mistake(
                            "context never cancelled",
                            List.of("select"),
                            fixed -> {
                                var context = Context.background().withCancel();
                                go(() -> select(context.done(), chan()));
                                sleep(Duration.ofMillis(1));
                                if (fixed) context.cancel();
                            }),
                    new Mistake(
                            "one signal for two waiters",
                            List.of(RECEIVE),
                            fixed -> {
                                Chan<Integer> quit = chan();
                                go(quit::recv);
                                go(quit::recv);
                                if (fixed) quit.close();
                                else quit.send(1);
                            }),
                    new Mistake(
                            "semaphore slot not given back",
                            List.of(SEND),
                            fixed -> {
                                Chan<Integer> slots = chan(1);
                                slots.send(1);
                                go(() -> slots.send(1));
                                if (fixed) slots.recv();
                            }));

    private Mistakes() {}

    static void lockOrder(boolean fixed) {
        Lock first = new Mutex();
        Lock second = new Mutex();
        Chan<Boolean> holding = chan(1);
        first.lock();
        go(
                "other",
                () -> {
                    (fixed ? first : second).lock();
                    holding.send(true);
                    (fixed ? second : first).lock();
                });
        if (!fixed) holding.recv();
        second.lock();
        second.unlock();
        first.unlock();
    }
}
