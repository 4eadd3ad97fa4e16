package dev.weft.verify;

import static dev.weft.Weft.after;
import static dev.weft.Weft.alarm;
import static dev.weft.Weft.async;
import static dev.weft.Weft.chan;
import static dev.weft.Weft.go;
import static dev.weft.Weft.produce;
import static dev.weft.Weft.select;
import static dev.weft.Weft.sleep;
import static dev.weft.verify.Checks.require;

import dev.weft.chan.Chan;
import dev.weft.internal.sched.Failure;
import dev.weft.sched.Scheduler;
import dev.weft.sched.Task;
import dev.weft.sync.Context;
import dev.weft.sync.Group;
import dev.weft.sync.Mutex;
import dev.weft.sync.Promise;
import dev.weft.sync.WaitGroup;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Runs one operation, named by the argument, with the heap full to the last word. Whoever waits must hear of the
 * failure, nothing accepted may be lost, and once there is memory again the scheduler must work. Needs a small heap.
 */
final class Exhaustion {
    private static final Duration BRIEF = Duration.ofMillis(2);
    private static byte[][] crumbs;

    private Exhaustion() {}

    public static void main(String[] args) throws InterruptedException {
        Thread.setDefaultUncaughtExceptionHandler((_, _) -> {});
        Thread.currentThread()
                .setUncaughtExceptionHandler((_, thrown) -> {
                    Ballast.drop();
                    System.err.print("Exception in thread main: ");
                    thrown.printStackTrace();
                });
        Thread guard = Thread.ofPlatform().daemon().start(Exhaustion::haltIfHung);
        Checks.await(
                () -> guard.getState() == Thread.State.TIMED_WAITING, "the guard, which needs memory to fall asleep");
        if (args[0].equals("noScheduler")) {
            wakeWithNoScheduler();
            return;
        }
        try (Scheduler scheduler = Scheduler.builder().procs(2).build()) {
            switch (args[0]) {
                case "run" -> hears(() -> scheduler.run(Exhaustion::die));
                case "async" -> scheduler.run(() -> hears(() -> async(Exhaustion::die).await()));
                case "produce" -> scheduler.run(() -> hears(() -> produce(0, _ -> die()).recv()));
                case "waitGroup" -> scheduler.run(() -> hears(Exhaustion::dieInWaitGroup));
                case "group" -> scheduler.run(() -> hears(Exhaustion::dieInGroup));
                case "carry" -> carryUntilRefused();
                case "go" -> startUntilRefused(scheduler);
                case "defer" -> scheduler.run(Exhaustion::deferUntilRefused);
                case "send" -> scheduler.run(Exhaustion::sendUntilRefused);
                case "timedWait" -> scheduler.run(Exhaustion::waitWithoutMemory);
                case "sleep" -> scheduler.run(() -> pauseWithoutMemory(Thread::sleep));
                case "wait" -> scheduler.run(() -> pauseWithoutMemory(Exhaustion::waitInMonitor));
                case "reset" -> resetWithoutScheduler();
                case "tick" -> tickWithoutMemory(scheduler);
                default -> wakeForTheFirstTime(scheduler, args[0]);
            }
            scheduler.run(() -> async(() -> after(BRIEF).recv()).await());
            Checks.await(() -> scheduler.stats().goroutines() == 0, "the end of all goroutines");
        }
        new RandomProgram(1, 1).run();
    }

    private static void haltIfHung() {
        try {
            TimeUnit.NANOSECONDS.sleep(4 * Checks.STALL_NANOS);
        } catch (InterruptedException e) {
            return;
        }
        Ballast.drop();
        System.err.println("The program has hung");
        Runtime.getRuntime().halt(1);
    }

    /** Fails for lack of memory, and leaves the heap full. */
    private static Object die() {
        sleep(BRIEF); // Whoever waits has the memory to start waiting.
        Ballast.fill();
        while (true) {
            Ballast.add(1);
        }
    }

    private static void hears(Task waiter) {
        Throwable heard = null;
        try {
            waiter.run();
        } catch (Throwable t) {
            heard = t;
        }
        Ballast.drop();
        if (!(heard instanceof OutOfMemoryError)) {
            throw new AssertionError("The waiter did not hear of the failure", heard);
        }
    }

    private static void dieInWaitGroup() {
        var group = new WaitGroup();
        group.go(Exhaustion::die);
        group.await();
    }

    private static void dieInGroup() {
        var group = Group.open(Context.background(), 1);
        var promise = group.async(Exhaustion::die);
        hears(promise::await);
        group.await();
    }

    /** A goroutine that dies may free enough to carry its failure. Keeping each one uses up whatever was freed. */
    private static void carryUntilRefused() {
        var thrown = new IllegalStateException();
        var kept = new Failure[10_000];
        Throwable carried = Failure.known(thrown).peek();
        Ballast.fill();
        for (int i = 0; i < kept.length && carried.equals(thrown); i++) {
            kept[i] = Failure.known(thrown);
            carried = kept[i].peek();
        }
        Ballast.drop();
        require(carried instanceof OutOfMemoryError, "no failure stood in for the one that had no room");
    }

    private static void startUntilRefused(Scheduler scheduler) {
        var ran = new AtomicInteger();
        Chan<Boolean> gate = chan();
        Task task =
                () -> {
                    try {
                        gate.recv();
                    } finally {
                        ran.incrementAndGet();
                    }
                };
        int accepted = 0;
        Ballast.add(1 << 20);
        try {
            for (; ; accepted++) {
                scheduler.go(task);
            }
        } catch (OutOfMemoryError e) {
            Ballast.drop();
        }
        gate.close();
        int expected = accepted;
        Checks.await(() -> ran.get() >= expected, "every goroutine that was accepted");
        require(ran.get() == expected, "a goroutine that was refused ran");
    }

    /** Frees a crumb after each refusal, so that there comes to be room for a member but not for a larger queue. */
    private static void deferUntilRefused() {
        var owed = new AtomicInteger();
        Task task = owed::decrementAndGet;
        try (var group = Group.open(Context.background(), 1)) {
            group.go(() -> {
                for (int refused = 0; refused < 20; ) {
                    try {
                        group.go(task);
                        owed.incrementAndGet();
                        if (owed.get() == 1) {
                            crumbs = new byte[20][256];
                            Ballast.fill();
                        }
                    } catch (OutOfMemoryError e) {
                        crumbs[refused++] = null;
                    }
                }
                Ballast.drop();
            });
        }
        require(owed.get() == 0, "a member that was accepted did not run, or one that was refused did");
    }

    private static void sendUntilRefused() {
        Chan<Boolean> channel = chan(Integer.MAX_VALUE);
        int accepted = 0;
        try {
            for (; ; accepted++) {
                channel.send(true);
            }
        } catch (OutOfMemoryError e) {
            require(channel.size() == accepted && channel.recv() && channel.trySend(true), "the channel is broken");
        }
    }

    private static void waitWithoutMemory() throws InterruptedException {
        var mutex = new Mutex();
        Chan<Boolean> channel = chan();
        go(() -> channel.send(true));
        channel.recv(); // The goroutine now has a waiter, but no timer.
        mutex.lock();
        async(() -> mutex.tryLock(1, TimeUnit.NANOSECONDS)).await();
        Ballast.fill();
        try {
            mutex.tryLock(2, TimeUnit.MILLISECONDS);
        } catch (OutOfMemoryError e) {
            // It may throw, so long as it leaves nothing behind.
        }
        Ballast.drop();
        var locked = async(() -> mutex.tryLock(1, TimeUnit.HOURS));
        long start = System.nanoTime();
        sleep(BRIEF);
        require(System.nanoTime() - start >= BRIEF.toNanos(), "the next sleep ended early");
        mutex.unlock();
        locked.await();
    }

    private interface Pause {
        void take(long millis) throws InterruptedException;
    }

    /** There is room for the goroutine's stack to leave the carrier, but not for the JDK to link its first time-out. */
    private static void pauseWithoutMemory(Pause pause) throws InterruptedException {
        Ballast.fillBriefly(Ballast.SOME_ROOM);
        for (int i = 0; i < 5; i++) {
            try {
                pause.take(10);
            } catch (OutOfMemoryError e) {
                // It may throw, so long as the goroutine goes on.
            }
        }
        Ballast.awaitDrop();
        pause.take(1);
    }

    private static synchronized void waitInMonitor(long millis) throws InterruptedException {
        Exhaustion.class.wait(millis);
    }

    /** The JVM allocates as it links a path that it has not taken before, which must not strike halfway through. */
    private static void wakeForTheFirstTime(Scheduler scheduler, String operation) throws InterruptedException {
        Chan<Boolean> channel = chan();
        var mutex = new Mutex();
        var count = new WaitGroup();
        var context = Context.background().withCancel();
        var future = new CompletableFuture<Boolean>();
        mutex.lock();
        count.add(1);
        switch (operation) {
            case "handOver" -> wakes(scheduler, channel::recv, () -> channel.send(true));
            case "take" -> wakes(scheduler, () -> channel.send(true), channel::recv);
            case "close" -> wakes(scheduler, channel::recv, channel::close);
            case "unlock" -> wakes(scheduler, mutex::lock, mutex::unlock);
            case "done" -> wakes(scheduler, count::await, count::done);
            case "cancel" -> {
                context.onDone(count::done);
                wakes(
                        scheduler,
                        () -> {
                            select(channel, context.done());
                            count.await();
                        },
                        context::cancel);
            }
            case "settle" -> {
                var promise = Promise.from(future);
                wakes(scheduler, () -> select(channel, promise.done()), promise::cancel);
            }
            default -> throw new IllegalArgumentException(operation);
        }
    }

    /** Opening a scheduler loads what a wake-up needs, but platform threads can use a channel without one. */
    private static void wakeWithNoScheduler() {
        Chan<Boolean> channel = chan();
        // Links a send as far as the lock. Otherwise the real one is refused before it has begun, and shows nothing.
        require(!channel.trySend(true), "a value was sent to nobody");
        var received = new CompletableFuture<Boolean>();
        Thread receiver =
                Thread.ofPlatform()
                        .daemon()
                        .start(() -> {
                            Boolean value = channel.recv();
                            Ballast.drop();
                            received.complete(value);
                        });
        Checks.awaitWaiting(receiver);
        Ballast.fill();
        try {
            channel.send(true);
        } catch (OutOfMemoryError e) {
            Ballast.drop();
            require(channel.trySend(true), "the receiver was claimed and never woken");
            throw new AssertionError("The send was refused, so no wake-up met the full heap", e);
        }
        Ballast.drop();
        Checks.await(received::isDone, "the wake-up");
        require(received.join(), "the wrong value arrived");
        channel.close(); // Needs the lock.
    }

    private static void wakes(Scheduler scheduler, Runnable waiting, Runnable waking) throws InterruptedException {
        Thread waiter = scheduler.threadFactory().newThread(waiting);
        waiter.start();
        Checks.awaitWaiting(waiter);
        Ballast.whileFull(0, waking);
        waiter.join();
    }

    /**
     * The alarm moves to the default scheduler under its lock, where waiting for memory would hold up every other use.
     */
    private static void resetWithoutScheduler() {
        Duration hour = Duration.ofHours(1);
        Scheduler brief = Scheduler.builder().procs(1).build();
        var alarm = brief.call(() -> alarm(hour));
        Checks.awaitWaiting(Thread.ofPlatform().daemon().start(alarm::recv));
        alarm.reset(hour);
        alarm.stop();
        brief.close();
        Ballast.fill(Ballast.LITTLE_ROOM);
        try {
            alarm.reset(hour);
        } catch (OutOfMemoryError e) {
            // It may throw, so long as it lets go of the lock.
        }
        alarm.stop();
        Ballast.drop();
    }

    private static void tickWithoutMemory(Scheduler scheduler) throws InterruptedException {
        var alarm = scheduler.call(() -> alarm(Duration.ofHours(1)));
        Thread receiver = scheduler.threadFactory().newThread(alarm::recv);
        receiver.start();
        Checks.awaitWaiting(receiver);
        alarm.reset(Duration.ofSeconds(1));
        long due = System.nanoTime() + 1_200_000_000;
        Ballast.fill();
        while (System.nanoTime() < due) {}
        Ballast.drop();
        receiver.join();
    }
}
