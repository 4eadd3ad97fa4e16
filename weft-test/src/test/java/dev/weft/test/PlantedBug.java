package dev.weft.test;

import static dev.weft.Weft.afterFunc;
import static dev.weft.Weft.alarm;
import static dev.weft.Weft.chan;
import static dev.weft.Weft.go;
import static dev.weft.Weft.select;
import static dev.weft.Weft.sleep;

import dev.weft.chan.Chan;
import dev.weft.chan.Selected;
import dev.weft.sched.Task;
import dev.weft.sync.Context;
import dev.weft.sync.Mutex;
import dev.weft.sync.RWMutex;
import dev.weft.sync.WaitGroup;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.Lock;
import java.util.stream.Stream;

/** Small programs that go wrong on some schedules, each with a twin that is right on all. They run in real time too. */
enum PlantedBug {
    CHECK_THEN_ACT("overdrawn") {
        @Override
        void run(boolean fixed) {
            var lock = new Mutex();
            var balance = new AtomicInteger(100);
            Task withdraw =
                    () -> {
                        if (read(lock, () -> balance.get() >= 100)) {
                            locked(lock, () -> balance.addAndGet(fixed && balance.get() < 100 ? 0 : -100));
                        }
                    };
            together(withdraw, withdraw);
            check(balance.get() >= 0);
        }
    },

    LOST_UPDATE("an increment was lost") {
        @Override
        void run(boolean fixed) {
            var lock = new RWMutex();
            var count = new AtomicInteger();
            Task increment =
                    () -> {
                        int seen = read(lock.readLock(), count::get);
                        locked(lock.writeLock(), () -> count.set((fixed ? count.get() : seen) + 1));
                    };
            together(increment, increment);
            check(count.get() == 2);
        }
    },

    SEND_RACES_WITH_CLOSE("ChanClosedException") {
        @Override
        void run(boolean fixed) {
            Chan<String> events = chan(1);
            together(
                    () -> {
                        if (fixed) {
                            events.trySend("event");
                        } else if (!events.isClosed()) {
                            events.send("event");
                        }
                    },
                    events::close);
        }
    },

    LOCK_ORDER("Lock cycle") {
        @Override
        void run(boolean fixed) {
            var from = new Mutex();
            var to = new Mutex();
            together(
                    () -> locked(from, () -> locked(to, () -> {})),
                    () -> locked(fixed ? from : to, () -> locked(fixed ? to : from, () -> {})));
        }
    },

    FIVE_PHILOSOPHERS("Lock cycle") {
        @Override
        void run(boolean fixed) {
            List<Mutex> forks = Stream.generate(Mutex::new).limit(5).toList();
            var diners = new Task[forks.size()];
            for (int i = 0; i < diners.length; i++) {
                int right = (i + 1) % diners.length;
                Mutex first = forks.get(fixed ? Math.min(i, right) : i);
                Mutex second = forks.get(fixed ? Math.max(i, right) : right);
                diners[i] = () -> locked(first, () -> locked(second, () -> {}));
            }
            together(diners);
        }
    },

    LOST_WAKE_UP("deadlock") {
        @Override
        void run(boolean fixed) {
            var lock = new Mutex();
            var changed = lock.newCondition();
            var ready = new AtomicBoolean();
            together(
                    () -> {
                        if (!ready.get()) {
                            locked(
                                    lock,
                                    () -> {
                                        if (!(fixed && ready.get())) {
                                            changed.await();
                                        }
                                    });
                        }
                    },
                    () ->
                            locked(
                                    lock,
                                    () -> {
                                        ready.set(true);
                                        changed.signal();
                                    }));
        }
    },

    STOLEN_WAKE_UP("NoSuchElementException") {
        @Override
        void run(boolean fixed) {
            var lock = new Mutex();
            var filled = lock.newCondition();
            var queue = new ArrayDeque<Integer>();
            Task put =
                    () ->
                            locked(
                                    lock,
                                    () -> {
                                        queue.add(1);
                                        filled.signal();
                                    });
            Task take =
                    () ->
                            locked(
                                    lock,
                                    () -> {
                                        for (boolean first = true; queue.isEmpty() && (first || fixed); first = false) {
                                            filled.await();
                                        }
                                        queue.remove();
                                    });
            together(put, put, take, take);
        }
    },

    SIGNAL_FOR_MANY("deadlock") {
        @Override
        void run(boolean fixed) {
            var lock = new Mutex();
            var opened = lock.newCondition();
            var open = new AtomicBoolean();
            Task pass =
                    () ->
                            locked(
                                    lock,
                                    () -> {
                                        while (!open.get()) {
                                            opened.await();
                                        }
                                    });
            Task wake = fixed ? opened::signalAll : opened::signal;
            together(
                    () ->
                            locked(
                                    lock,
                                    () -> {
                                        open.set(true);
                                        wake.run();
                                    }),
                    pass,
                    pass);
        }
    },

    TIME_OUT_RACES_WITH_REPLY("left behind") {
        @Override
        void run(boolean fixed) {
            Chan<String> reply = chan(fixed ? 1 : 0);
            Chan<Boolean> computed = chan(1);
            go(() -> {
                sleep(MOMENT);
                computed.send(true);
                reply.send("answer");
            });
            try (var timeOut = alarm(MOMENT)) {
                select(reply, timeOut);
            }
            computed.recv();
        }
    },

    STOP_RACES_WITH_CALLBACK("released twice") {
        @Override
        void run(boolean fixed) {
            var releases = new AtomicInteger();
            Chan<Boolean> expired = chan(1);
            var lease =
                    afterFunc(
                            MOMENT,
                            () -> {
                                releases.incrementAndGet();
                                expired.send(true);
                            });
            sleep(MOMENT);
            boolean stopped = lease.stop();
            if (stopped || !fixed) {
                releases.incrementAndGet();
            }
            if (!stopped) {
                expired.recv();
            }
            check(releases.get() == 1);
        }
    },

    ADD_INSIDE_THE_GOROUTINE("await returned early") {
        @Override
        void run(boolean fixed) {
            var group = new WaitGroup();
            var done = new AtomicInteger();
            for (int i = 0; i < 2; i++) {
                group.add(fixed ? 1 : 0);
                go(() -> {
                    group.add(fixed ? 0 : 1);
                    done.incrementAndGet();
                    group.done();
                });
            }
            group.await();
            check(done.get() == 2);
        }
    },

    READ_LOCK_TAKEN_TWICE("deadlock") {
        @Override
        void run(boolean fixed) {
            var lock = new RWMutex();
            Task inner = fixed ? () -> {} : () -> locked(lock.readLock(), () -> {});
            together(() -> locked(lock.readLock(), inner), () -> locked(lock.writeLock(), () -> {}));
        }
    },

    QUIT_OVERTAKES_WORK("a job was dropped") {
        @Override
        void run(boolean fixed) {
            Chan<Integer> jobs = chan(1);
            Chan<Boolean> quit = chan();
            var handled = new ArrayList<Integer>();
            together(
                    () -> {
                        while (select(jobs, quit) instanceof Selected.First(var job)) {
                            handled.add(job);
                        }
                        if (fixed) {
                            jobs.drainTo(handled, 1);
                        }
                    },
                    () -> {
                        jobs.send(1);
                        quit.close();
                    });
            check(handled.size() == 1);
        }
    },

    NOTICE_WITH_NO_BUFFER("deadlock") {
        @Override
        void run(boolean fixed) {
            Chan<Boolean> notice = chan(fixed ? 1 : 0);
            together(notice::recv, () -> notice.trySend(true));
        }
    },

    SIZE_THEN_RECEIVE("deadlock") {
        @Override
        void run(boolean fixed) {
            Chan<Integer> pool = chan(1);
            pool.send(1);
            Task take = fixed ? pool::tryRecv : pool::recv;
            Task drain =
                    () -> {
                        if (pool.size() > 0) {
                            take.run();
                        }
                    };
            together(drain, drain);
        }
    },

    SEND_UNDER_A_LOCK("deadlock") {
        @Override
        void run(boolean fixed) {
            var lock = new Mutex();
            Chan<Integer> updates = chan();
            together(
                    () -> {
                        locked(lock, () -> {});
                        updates.recv();
                    },
                    () -> {
                        if (fixed) {
                            updates.send(read(lock, () -> 1));
                        } else {
                            locked(lock, () -> updates.send(1));
                        }
                    });
        }
    },

    PUBLISHED_BEFORE_FILLED("saw a half-made value") {
        @Override
        void run(boolean fixed) {
            var lock = new Mutex();
            var shared = new AtomicReference<List<String>>();
            var settings = new ArrayList<String>();
            Task publish = () -> locked(lock, () -> shared.set(settings));
            Task fill = () -> locked(lock, () -> settings.add("port"));
            together(
                    () -> {
                        (fixed ? fill : publish).run();
                        (fixed ? publish : fill).run();
                    },
                    () -> locked(lock, () -> check(shared.get() == null || !shared.get().isEmpty())));
        }
    },

    A_B_A("a stale write was accepted") {
        @Override
        void run(boolean fixed) {
            var lock = new Mutex();
            var changes = new AtomicInteger();
            Callable<Integer> stamp = () -> fixed ? changes.get() : changes.get() % 2;
            together(
                    () -> {
                        List<Integer> seen = read(lock, () -> List.of(stamp.call(), changes.get()));
                        locked(lock, () -> check(!stamp.call().equals(seen.get(0)) || changes.get() == seen.get(1)));
                    },
                    () -> {
                        locked(lock, changes::incrementAndGet);
                        locked(lock, changes::incrementAndGet);
                    });
        }
    },

    CANCEL_LOSES_AN_ITEM("the item is nowhere") {
        @Override
        void run(boolean fixed) {
            Chan<Integer> queue = chan(1);
            queue.send(1);
            var handled = new AtomicInteger();
            try (var context = Context.background().withCancel()) {
                together(
                        () -> {
                            if (select(queue, context.done()) instanceof Selected.First(_)
                                    && (fixed || !context.isDone())) {
                                handled.incrementAndGet();
                            }
                        },
                        context::cancel);
            }
            check(handled.get() + queue.size() == 1);
        }
    },

    ONE_BAD_STEP_IN_A_LONG_RUN("read between the two halves") {
        @Override
        void run(boolean fixed) {
            var lock = new Mutex();
            var total = new AtomicInteger();
            together(
                    () -> {
                        for (int i = 0; i < 16; i++) {
                            int half = i == 12 && !fixed ? 1 : 0;
                            locked(lock, () -> total.addAndGet(2 - half));
                            if (half > 0) {
                                locked(lock, () -> total.addAndGet(half));
                            }
                        }
                    },
                    () -> {
                        for (int i = 0; i < 5; i++) {
                            locked(lock, () -> check(total.get() % 2 == 0));
                        }
                    });
        }
    };

    private static final Duration MOMENT = Duration.ofMillis(1);

    /** Words that the report of this bug contains. */
    final String symptom;

    PlantedBug(String symptom) {
        this.symptom = symptom;
    }

    abstract void run(boolean fixed);

    Task broken() {
        return () -> run(false);
    }

    Task fixed() {
        return () -> run(true);
    }

    final void check(boolean holds) {
        if (!holds) {
            throw new IllegalStateException(symptom);
        }
    }

    private static void together(Task... tasks) {
        var group = new WaitGroup();
        for (Task task : tasks) {
            group.go(task);
        }
        group.await();
    }

    private static void locked(Lock lock, Task task) throws Exception {
        read(
                lock,
                () -> {
                    task.run();
                    return true;
                });
    }

    private static <T> T read(Lock lock, Callable<T> reading) throws Exception {
        lock.lock();
        try {
            return reading.call();
        } finally {
            lock.unlock();
        }
    }
}
