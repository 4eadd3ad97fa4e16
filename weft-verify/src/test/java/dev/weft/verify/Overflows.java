package dev.weft.verify;

import static dev.weft.Weft.after;
import static dev.weft.Weft.afterFunc;
import static dev.weft.Weft.async;
import static dev.weft.Weft.blocking;
import static dev.weft.Weft.chan;
import static dev.weft.Weft.go;
import static dev.weft.Weft.gosched;
import static dev.weft.Weft.select;
import static dev.weft.Weft.sleep;
import static dev.weft.verify.Checks.awaitWaiting;
import static dev.weft.verify.Checks.require;

import dev.weft.chan.Chan;
import dev.weft.internal.sched.Strand;
import dev.weft.sched.Scheduler;
import dev.weft.sched.Task;
import dev.weft.sync.Context;
import dev.weft.sync.Group;
import dev.weft.sync.Mutex;
import dev.weft.sync.Once;
import dev.weft.sync.Promise;
import dev.weft.sync.WaitGroup;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Calls each operation with the stack full, and again one frame higher until it returns, so that the overflow strikes
 * at every depth inside it. The operation must then have happened once. In the first round nothing of Weft's has been
 * used, so the JVM may also load and link in the middle of it. Arguments: the rounds, then any names to run alone.
 */
final class Overflows {
    private static final Duration BRIEF = Duration.ofNanos(50_000);
    private static final Map<String, Task> CASES = new LinkedHashMap<>();

    static {
        CASES.put(
                "send",
                () -> {
                    Chan<Integer> channel = chan();
                    var received = waiting(() -> require(channel.recv() == 1 && channel.recv() == null, "sent twice"));
                    atEveryDepth(() -> channel.send(1));
                    channel.close();
                    received.await();
                });
        CASES.put(
                "recv",
                () -> {
                    Chan<Integer> channel = chan();
                    var sent = waiting(() -> channel.send(1));
                    atEveryDepth(channel::recv);
                    sent.await();
                });
        CASES.put(
                "waitingRecv",
                () -> {
                    Chan<Integer> channel = chan();
                    sendOnceWaiting(channel);
                    atEveryDepth(channel::recv);
                    require(!channel.trySend(2), "a receiver was left behind");
                });
        CASES.put(
                "select",
                () -> {
                    Chan<Integer> channel = chan();
                    Chan<Integer> other = chan();
                    var never = after(Duration.ofHours(1));
                    sendOnceWaiting(channel);
                    atEveryDepth(() -> select(other, never, channel));
                    require(!channel.trySend(2) && !other.trySend(2), "a receiver was left behind");
                });
        CASES.put(
                "close",
                () -> {
                    Chan<Integer> channel = chan();
                    var first = waiting(channel::recv);
                    var second = waiting(channel::recv);
                    atEveryDepth(channel::close);
                    first.await();
                    second.await();
                });
        CASES.put(
                "lock",
                () -> {
                    var mutex = new Mutex();
                    Thread self = Thread.currentThread();
                    mutex.lock();
                    go(() -> {
                        awaitWaiting(self);
                        mutex.unlock();
                    });
                    atEveryDepth(() -> {
                        mutex.lock();
                        mutex.unlock();
                    });
                    require(mutex.tryLock(), "the mutex was left locked");
                });
        CASES.put(
                "unlock",
                () -> {
                    var mutex = new Mutex();
                    mutex.lock();
                    var locked = waiting(mutex::lock);
                    atEveryDepth(() -> {
                        require(
                                !mutex.tryLock(),
                                "the mutex was unlocked by a call that threw"); // As lock would, at this depth.
                        mutex.unlock();
                    });
                    locked.await();
                });
        CASES.put("go", () -> ranOnce(task -> () -> go(task)));
        CASES.put("afterFunc", () -> ranOnce(task -> () -> afterFunc(BRIEF, task)));
        CASES.put(
                "waitGroup",
                () -> {
                    var group = new WaitGroup();
                    ranOnce(task -> () -> group.go(task));
                    group.add(1);
                    var awaited = waiting(group::await);
                    atEveryDepth(group::done);
                    awaited.await();
                });
        CASES.put(
                "group",
                () -> {
                    try (var group = Group.open(Context.background(), 1)) {
                        ranOnce(task -> () -> group.go(task));
                        group.go(() -> {});
                    }
                });
        CASES.put(
                "sleep",
                () -> {
                    atEveryDepth(() -> sleep(BRIEF));
                    long start = System.nanoTime();
                    sleep(Duration.ofMillis(2));
                    require(System.nanoTime() - start >= 2_000_000, "the next sleep ended early");
                });
        CASES.put(
                "blocking",
                () -> {
                    atEveryDepth(() -> blocking(Thread::onSpinWait));
                    require(!Strand.currentOrNull().isInSyscall(), "the call was never left");
                });
        CASES.put(
                "once",
                () -> {
                    var once = new Once();
                    atEveryDepth(() -> once.run(Thread::onSpinWait));
                    async(
                                    () -> {
                                        once.run(() -> require(false, "the block ran again"));
                                        return true;
                                    })
                            .await();
                });
        CASES.put(
                "cancel",
                () -> {
                    var context = Context.background().withCancel();
                    var child = context.withTimeout(Duration.ofHours(1));
                    var told = waiting(() -> select(child.done(), chan()));
                    var interrupted =
                            waiting(() -> {
                                try {
                                    child.run(() -> chan().recv());
                                } catch (CancellationException e) {
                                    // This is the way out.
                                }
                            });
                    atEveryDepth(context::cancel);
                    told.await();
                    interrupted.await();
                });
    }

    private interface Starter {
        Task starting(Task task);
    }

    private Overflows() {}

    public static void main(String[] args) {
        var names = args.length > 1 ? List.of(args).subList(1, args.length) : CASES.keySet();
        try (Scheduler scheduler = Scheduler.builder().procs(2).build()) {
            for (int round = Integer.parseInt(args[0]); round > 0; round--) {
                for (String name : names) {
                    System.out.println(name);
                    scheduler.run(CASES.get(name));
                }
            }
            Checks.await(() -> scheduler.stats().goroutines() == 0, "the end of all goroutines");
        }
    }

    @SuppressWarnings("InfiniteRecursion")
    private static void atEveryDepth(Task operation) throws Exception {
        try {
            atEveryDepth(operation);
        } catch (StackOverflowError e) {
            operation.run();
        }
    }

    private static void ranOnce(Starter starter) throws Exception {
        var runs = new AtomicInteger();
        atEveryDepth(starter.starting(runs::incrementAndGet));
        Checks.await(() -> runs.get() > 0, "the task");
        gosched();
        require(runs.get() == 1, "the task ran twice");
    }

    private static void sendOnceWaiting(Chan<Integer> channel) {
        Thread self = Thread.currentThread();
        go(() -> {
            awaitWaiting(self);
            channel.send(1);
        });
    }

    /** Starts the task, and returns once it waits. */
    private static Promise<Boolean> waiting(Task task) {
        var thread = new CompletableFuture<Thread>();
        var ended =
                async(() -> {
                    thread.complete(Thread.currentThread());
                    task.run();
                    return true;
                });
        awaitWaiting(thread.join());
        return ended;
    }
}
