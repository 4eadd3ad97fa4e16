package dev.weft.verify;

import static dev.weft.Weft.afterFunc;
import static dev.weft.Weft.alarm;
import static dev.weft.Weft.chan;
import static dev.weft.Weft.otherwise;
import static dev.weft.Weft.select;
import static dev.weft.verify.Checks.inParallel;
import static dev.weft.verify.Checks.require;
import static dev.weft.verify.Checks.shared;

import static java.util.Map.entry;

import dev.weft.chan.Chan;
import dev.weft.chan.ChanClosedException;
import dev.weft.chan.Selected;
import dev.weft.internal.sched.Parker;
import dev.weft.internal.sched.Rig;
import dev.weft.internal.sched.Selectable;
import dev.weft.sync.Mutex;
import dev.weft.sync.Once;
import dev.weft.sync.RWMutex;
import dev.weft.sync.WaitGroup;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;

/** Races between public operations that wait, for the model checker. A waiter that is forgotten shows as a hang. */
final class Races {
    static final Map<String, Runnable> ALL =
            Map.ofEntries(
                    entry("unbufferedOrder", () -> order(0)),
                    entry("bufferedOrder", () -> order(1)),
                    entry("sendAndClose", Races::sendAndClose),
                    entry("interruptedReceiver", Races::interruptedReceiver),
                    entry("interruptedSender", Races::interruptedSender),
                    entry("crossedSelects", Races::crossedSelects),
                    entry("selectTakesOne", Races::selectTakesOne),
                    entry("otherwise", Races::otherwiseOnlyIfNothingIsReady),
                    entry("mutex", Races::mutex),
                    entry("interruptedLocker", Races::interruptedLocker),
                    entry("rwMutex", Races::rwMutex),
                    entry("readersEnterTogether", Races::readersEnterTogether),
                    entry("waitGroup", Races::waitGroup),
                    entry("once", Races::once),
                    entry("timerStop", Races::timerStop),
                    entry("timerReset", Races::timerReset));

    private Races() {}

    private static void order(int capacity) {
        Chan<Integer> channel = shared(chan(capacity));
        inParallel(
                () -> {
                    channel.send(1);
                    channel.send(2);
                    channel.close();
                },
                () -> require(channel.recv() == 1 && channel.recv() == 2 && channel.recv() == null, "out of order"));
    }

    private static void sendAndClose() {
        Chan<Integer> channel = shared(chan());
        var balance = shared(new AtomicInteger());
        inParallel(
                () -> {
                    try {
                        channel.send(1);
                        balance.incrementAndGet();
                    } catch (ChanClosedException e) {
                        require(channel.isClosed(), "an open channel refused a value");
                    }
                },
                () -> balance.addAndGet(channel.recv() == null ? 0 : -1),
                channel::close);
        require(balance.get() == 0, "the two sides disagree");
    }

    private static void interruptedReceiver() {
        Chan<Integer> channel = shared(chan());
        var balance = shared(new AtomicInteger());
        interrupting(() -> balance.addAndGet(-channel.recv()), () -> balance.addAndGet(channel.trySend(1) ? 1 : 0));
        require(balance.get() == 0 && !channel.trySend(1), "a value was lost, or a receiver left behind");
    }

    private static void interruptedSender() {
        Chan<Integer> channel = shared(chan());
        var balance = shared(new AtomicInteger());
        interrupting(
                () -> {
                    channel.send(1);
                    balance.incrementAndGet();
                },
                () -> balance.addAndGet(channel.tryRecv() == null ? 0 : -1));
        require(balance.get() == 0 && channel.tryRecv() == null, "a send both happened and threw");
    }

    /** Runs the two beside a third thread that interrupts the first. */
    private static void interrupting(Runnable waiter, Runnable partner) {
        var victim =
                new Thread(() -> {
                    try {
                        waiter.run();
                    } catch (CancellationException e) {
                        require(Thread.currentThread().isInterrupted(), "the interrupt flag was lost");
                    }
                });
        inParallel(victim, new Thread(partner), new Thread(victim::interrupt));
    }

    private static void crossedSelects() {
        Chan<Integer> a = shared(chan());
        Chan<Integer> b = shared(chan());
        var tookA = new boolean[2];
        inParallel(
                () -> tookA[0] = select(a.sending(1), b) instanceof Selected.First,
                () -> tookA[1] = select(b.sending(2), a) instanceof Selected.Second);
        require(tookA[0] == tookA[1], "the two selects met on different channels");
    }

    private static void selectTakesOne() {
        Chan<Integer> a = shared(chan(1));
        Chan<Integer> b = shared(chan(1));
        inParallel(() -> select(a, b), () -> a.send(1), () -> b.send(2));
        require(a.size() + b.size() == 1, "select took no value, or two");
    }

    /** One of the two channels holds a value at every instant. */
    private static void otherwiseOnlyIfNothingIsReady() {
        Chan<Integer> a = shared(chan(1));
        Chan<Integer> b = shared(chan(1));
        b.send(1);
        inParallel(
                () -> require(!(select(a, b, otherwise()) instanceof Selected.Third), "otherwise beat a ready case"),
                () -> {
                    a.send(2);
                    b.tryRecv();
                });
    }

    private static void mutex() {
        var mutex = shared(new Mutex());
        var inside = shared(new AtomicInteger());
        Runnable visit = () -> visit(mutex, inside, -1);
        inParallel(visit, visit, visit);
    }

    /** The first in the queue gives up, and must pass its turn on. */
    private static void interruptedLocker() {
        var mutex = shared(new Mutex());
        mutex.lock();
        var victim =
                new Thread(() -> {
                    try {
                        mutex.lockInterruptibly();
                        mutex.unlock();
                    } catch (InterruptedException e) {
                        // It holds nothing.
                    }
                });
        inParallel(
                victim,
                new Thread(mutex::lock),
                new Thread(() -> {
                    victim.interrupt();
                    mutex.unlock();
                }));
    }

    private static void rwMutex() {
        var mutex = shared(new RWMutex());
        var inside = shared(new AtomicInteger());
        Runnable read = () -> visit(mutex.readLock(), inside, 1);
        inParallel(read, () -> visit(mutex.writeLock(), inside, -10), read);
        require(mutex.writeLock().tryLock(), "the lock was left taken");
    }

    /** Neither reader leaves, so the first to enter must let the second in. */
    private static void readersEnterTogether() {
        var mutex = shared(new RWMutex());
        mutex.writeLock().lock();
        inParallel(mutex.readLock()::lock, mutex.readLock()::lock, mutex.writeLock()::unlock);
    }

    /** A reader has a positive weight, and a writer a negative one. */
    private static void visit(Lock lock, AtomicInteger inside, int weight) {
        lock.lock();
        int before = inside.getAndAdd(weight);
        inside.addAndGet(-weight);
        lock.unlock();
        require(weight > 0 ? before >= 0 : before == 0, "a writer was not alone");
    }

    private static void waitGroup() {
        var group = shared(new WaitGroup());
        var finished = shared(new AtomicInteger());
        group.add(2);
        Runnable finish =
                () -> {
                    finished.incrementAndGet();
                    group.done();
                };
        inParallel(
                () -> {
                    group.await();
                    require(finished.get() == 2, "await returned early");
                },
                finish,
                finish);
    }

    private static void once() {
        var once = shared(new Once());
        var runs = shared(new AtomicInteger());
        Runnable caller =
                () -> {
                    once.run(runs::incrementAndGet);
                    require(runs.get() == 1, "the block ran twice, or had not ended");
                };
        inParallel(caller, caller);
    }

    private static void timerStop() {
        var rig = Rig.withManualClock();
        var alarm = shared(afterFunc(Duration.ofNanos(1), () -> {}));
        var stopped = shared(new AtomicBoolean());
        inParallel(() -> rig.advance(1), () -> stopped.set(alarm.stop()));
        require(rig.started() == (stopped.get() ? 0 : 1), "stop is wrong about the task");
        require(rig.pendingTimers() == 0, "a timer was left in its heap");
    }

    /** A waiting receiver gets the old tick if reset says that it came too late, and otherwise only the new one. */
    private static void timerReset() {
        var rig = Rig.withManualClock();
        var alarm = shared(alarm(Duration.ofNanos(1)));
        var inTime = shared(new AtomicBoolean());
        Parker receiver = rig.queueWaiter((Selectable) alarm);
        inParallel(() -> rig.advance(1), () -> inTime.set(alarm.reset(Duration.ofNanos(100))));
        require(receiver.isWaiting() == inTime.get(), "a stale tick arrived, or reset is wrong about it");
        rig.advance(100);
        require(!receiver.isWaiting(), "the new tick never came");
    }
}
