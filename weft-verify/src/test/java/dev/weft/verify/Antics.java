package dev.weft.verify;

import static dev.weft.Weft.afterFunc;
import static dev.weft.Weft.async;
import static dev.weft.Weft.blocking;
import static dev.weft.Weft.chan;
import static dev.weft.Weft.go;
import static dev.weft.Weft.gosched;
import static dev.weft.Weft.lockThread;
import static dev.weft.Weft.sleep;
import static dev.weft.verify.Checks.require;

import dev.weft.chan.Chan;
import dev.weft.internal.jdk.Jdk;
import dev.weft.internal.sched.Strand;
import dev.weft.sync.Context;
import dev.weft.sync.DeadlineExceededException;
import dev.weft.sync.Group;
import dev.weft.sync.Mutex;
import dev.weft.sync.RWMutex;
import dev.weft.sync.WaitGroup;

import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;

/** What the nodes of one {@link RandomProgram} do between values. Each antic checks its own outcome. */
final class Antics {
    private final Mutex mutex = new Mutex();
    private final RWMutex rwMutex = new RWMutex();
    private final AtomicInteger updates = new AtomicInteger();
    private int underMutex;
    private int underWriteLock;
    private int underMonitor;

    /** Does one antic, and returns how many operations that was. An interrupt may cancel it. */
    int perform(SplittableRandom random, boolean timeouts) {
        Duration brief = Duration.ofNanos(random.nextInt(100_000));
        switch (random.nextInt(18)) {
            case 0 -> gosched();
            case 1 -> sleepAtLeast(brief);
            case 2 -> blocking(() -> holdThread(brief));
            case 3 -> holdThread(brief);
            case 4 -> compute(random.nextInt(200) == 0 ? Duration.ofMillis(20) : brief);
            case 5 -> LockSupport.parkNanos(brief.toNanos());
            case 6, 7 -> update(mutex, timeouts ? brief : null, () -> underMutex = slowly(underMutex) + 1);
            case 8 ->
                    update(
                            rwMutex.writeLock(),
                            timeouts ? brief : null,
                            () -> underWriteLock = slowly(underWriteLock) + 1);
            case 9 -> read();
            case 10 -> updateUnderMonitor();
            case 11 -> require(async(() -> brief).await().equals(brief), "a promise has the wrong value");
            case 12 -> raceAlarm(brief);
            case 13 -> expire(brief);
            case 14 -> echoOnOneThread();
            case 15 -> {
                return fanOutInGroup(1 + random.nextInt(20));
            }
            default -> {
                return fanOut(1 + random.nextInt(random.nextBoolean() ? 4 : 700));
            }
        }
        return 1;
    }

    /** Whether no update under a lock was lost. Call it when all nodes have ended. */
    boolean addsUp() {
        return underMutex + underWriteLock + underMonitor == updates.get();
    }

    /** Runs the body with its OS thread locked. */
    static void onOneThread(Runnable body) {
        try (var _ = lockThread()) {
            Thread carrier = Jdk.carrier();
            body.run();
            require(Jdk.carrier() == carrier, "a locked goroutine changed its OS thread");
        }
    }

    private static void sleepAtLeast(Duration duration) {
        long start = System.nanoTime();
        sleep(duration);
        require(System.nanoTime() - start >= duration.toNanos(), "a sleep ended early");
    }

    private static void holdThread(Duration duration) {
        Jdk.runPinned(() -> LockSupport.parkNanos(duration.toNanos()));
    }

    private static void compute(Duration duration) {
        for (long end = System.nanoTime() + duration.toNanos(); System.nanoTime() < end; ) {
            Thread.onSpinWait();
        }
    }

    private static int slowly(int value) {
        gosched();
        return value;
    }

    private void update(Lock lock, Duration patience, Runnable change) {
        try {
            if (patience == null) {
                lock.lock();
            } else if (!lock.tryLock(patience.toNanos(), TimeUnit.NANOSECONDS)) {
                return;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
        change.run();
        lock.unlock();
        updates.incrementAndGet();
    }

    private void read() {
        rwMutex.readLock().lock();
        require(slowly(underWriteLock) == underWriteLock, "a writer got in beside a reader");
        rwMutex.readLock().unlock();
    }

    private synchronized void updateUnderMonitor() {
        underMonitor = slowly(underMonitor) + 1;
        updates.incrementAndGet();
    }

    /** The task runs exactly when stop says that it was too late. */
    private static void raceAlarm(Duration delay) {
        Chan<Boolean> ran = chan(1);
        var alarm = afterFunc(delay, () -> ran.send(true));
        gosched();
        if (alarm.stop()) {
            require(ran.tryRecv() == null && alarm.tryRecv() == null, "a stopped alarm went off");
        } else {
            ran.recv();
        }
    }

    /** The context's interrupt must end the wait, and must not outlive the block. */
    private static void expire(Duration timeout) {
        Chan<Boolean> done = chan(1);
        go(() -> {
            try (var context = Context.background().withTimeout(timeout)) {
                context.run(() -> chan().recv());
            } catch (DeadlineExceededException e) {
                done.send(!Thread.currentThread().isInterrupted());
            }
        });
        require(done.recv(), "a context left its interrupt behind");
    }

    private static void echoOnOneThread() {
        if (Strand.currentOrNull() != null) {
            async(() -> true).await(); // May leave a stale entry in a queue.
            onOneThread(() -> async(() -> true).await());
        }
    }

    private static int fanOut(int count) {
        var group = new WaitGroup();
        int[] runs = new int[count];
        for (int i = 0; i < count; i++) {
            group.go(child(runs, i)::run);
        }
        group.await();
        return requireEachOnce(runs);
    }

    private static int fanOutInGroup(int count) {
        int[] runs = new int[count];
        async(
                        () -> {
                            try (var group = Group.open(Context.background(), 3)) {
                                for (int i = 0; i < count; i++) {
                                    group.go(child(runs, i)::run);
                                }
                            }
                            return true;
                        })
                .await();
        return requireEachOnce(runs);
    }

    private static Runnable child(int[] runs, int index) {
        return () -> {
            if (index % 64 == 1) {
                gosched();
            }
            runs[index] += Thread.currentThread().isInterrupted() ? 100 : 1;
        };
    }

    private static int requireEachOnce(int[] runs) {
        for (int count : runs) {
            require(count == 1, "a goroutine was lost, ran twice or got another's interrupt");
        }
        return runs.length;
    }
}
