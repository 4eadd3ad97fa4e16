package dev.weft.bench.goroutines;

import static dev.weft.Weft.gosched;
import static dev.weft.bench.Work.check;
import static dev.weft.bench.Work.triangle;

import dev.weft.bench.Size;
import dev.weft.sync.Mutex;
import dev.weft.sync.Once;
import dev.weft.sync.RWMutex;
import dev.weft.sync.WaitGroup;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Condition;

/** The workloads of {@code extra.go} that share memory under locks. */
final class Locks {
    private Locks() {}

    /** A read-mostly cache that loads each missing key once, however many ask for it. */
    static int cache(Size size) {
        int each = size.of(50_000);
        var cache = new Cache();
        var clients = new WaitGroup();
        for (int client = 0; client < 64; client++) {
            int offset = 17 * client;
            clients.go(() -> {
                for (int i = 0; i < each; i++) {
                    int key = (31 * i + offset) % 1024;
                    check(cache.get(key), key + 1L);
                    if (i % 500 == 0) {
                        cache.evict(key);
                    }
                }
            });
        }
        clients.await();
        return 64 * each;
    }

    /** Eight producers and eight consumers on a bounded queue made of a mutex and two conditions. */
    static int cond(Size size) {
        int each = size.of(200_000);
        var queue = new BoundedQueue();
        var total = new AtomicLong();
        var group = new WaitGroup();
        for (int pair = 0; pair < 8; pair++) {
            group.go(() -> {
                for (int i = 0; i < each; i++) {
                    queue.put(i);
                }
            });
            group.go(() -> {
                long sum = 0;
                for (int i = 0; i < each; i++) {
                    sum += queue.take();
                }
                total.addAndGet(sum);
            });
        }
        group.await();
        check(total.get(), 8 * triangle(each));
        return 8 * each;
    }

    private static final class Slot {
        final Once loaded = new Once();
        long value;
    }

    /** The mutex guards the map, and each slot's {@code Once} its value. */
    private static final class Cache {
        private final RWMutex mutex = new RWMutex();
        private final Map<Integer, Slot> slots = new HashMap<>();

        long get(int key) {
            Slot slot = slot(key);
            slot.loaded.run(() -> {
                gosched(); // the load
                slot.value = key + 1L;
            });
            return slot.value;
        }

        private Slot slot(int key) {
            mutex.readLock().lock();
            try {
                Slot slot = slots.get(key);
                if (slot != null) {
                    return slot;
                }
            } finally {
                mutex.readLock().unlock();
            }
            mutex.writeLock().lock();
            try {
                return slots.computeIfAbsent(key, _ -> new Slot());
            } finally {
                mutex.writeLock().unlock();
            }
        }

        void evict(int key) {
            mutex.writeLock().lock();
            try {
                slots.remove(key);
            } finally {
                mutex.writeLock().unlock();
            }
        }
    }

    /** The mutex guards the values, of which there are at most 32. */
    private static final class BoundedQueue {
        private final Mutex mutex = new Mutex();
        private final Condition notFull = mutex.newCondition();
        private final Condition notEmpty = mutex.newCondition();
        private final Queue<Long> values = new ArrayDeque<>();

        void put(long value) throws InterruptedException {
            mutex.lock();
            try {
                while (values.size() == 32) {
                    notFull.await();
                }
                values.add(value);
                notEmpty.signal();
            } finally {
                mutex.unlock();
            }
        }

        long take() throws InterruptedException {
            mutex.lock();
            try {
                while (values.isEmpty()) {
                    notEmpty.await();
                }
                long value = values.remove();
                notFull.signal();
                return value;
            } finally {
                mutex.unlock();
            }
        }
    }
}
