package dev.weft.verify;

import dev.weft.Weft;
import dev.weft.chan.Chan;
import dev.weft.internal.sched.Rig;
import dev.weft.sync.RWMutex;
import dev.weft.sync.WaitGroup;
import dev.weft.time.Alarm;

import org.jetbrains.lincheck.datastructures.Operation;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.concurrent.locks.Lock;

/** The operations that never wait, each class with the plain sequential model that it must be linearizable to. */
public final class Models {
    private Models() {}

    public static final class Channel {
        private final Chan<Integer> channel = Weft.chan(2);

        @Operation
        public boolean trySend(int value) {
            return channel.trySend(value);
        }

        @Operation
        public Integer tryRecv() {
            return channel.tryRecv();
        }

        @Operation(runOnce = true)
        public void close() {
            channel.close();
        }

        @Operation
        public boolean isDrained() {
            return channel.isDrained();
        }

        public static final class Sequential {
            private final ArrayDeque<Integer> values = new ArrayDeque<>();
            private boolean closed;

            public boolean trySend(int value) {
                return !closed && values.size() < 2 && values.add(value);
            }

            public Integer tryRecv() {
                return values.poll();
            }

            public void close() {
                closed = true;
            }

            public boolean isDrained() {
                return closed && values.isEmpty();
            }
        }
    }

    public static final class Locks {
        private final RWMutex mutex = new RWMutex();

        @Operation
        public boolean tryLock(boolean shared) {
            return role(shared).tryLock();
        }

        @Operation
        public void unlock(boolean shared) {
            role(shared).unlock();
        }

        private Lock role(boolean shared) {
            return shared ? mutex.readLock() : mutex.writeLock();
        }

        public static final class Sequential {
            private int readers;
            private boolean writer;

            public boolean tryLock(boolean shared) {
                if (writer || (!shared && readers > 0)) {
                    return false;
                }
                readers += shared ? 1 : 0;
                writer = !shared;
                return true;
            }

            public void unlock(boolean shared) {
                if (shared ? readers == 0 : !writer) {
                    throw new IllegalMonitorStateException();
                }
                readers -= shared ? 1 : 0;
                writer = false;
            }
        }
    }

    public static final class Count {
        private final WaitGroup group = new WaitGroup();

        @Operation
        public void add(int delta) {
            group.add(delta);
        }

        public static final class Sequential {
            private int count;

            public void add(int delta) {
                if (count + delta < 0) {
                    throw new IllegalStateException();
                }
                count += delta;
            }
        }
    }

    public static final class Timer {
        private final Alarm alarm;

        public Timer() {
            Rig.withManualClock();
            alarm = Weft.alarm(Duration.ZERO);
        }

        @Operation
        public boolean stop() {
            return alarm.stop();
        }

        @Operation
        public boolean reset(boolean dueNow) {
            return alarm.reset(dueNow ? Duration.ZERO : Duration.ofNanos(1));
        }

        @Operation
        public boolean tryRecv() {
            return alarm.tryRecv() != null;
        }

        public static final class Sequential {
            private boolean running = true;
            private boolean due = true;

            public boolean stop() {
                boolean was = running;
                running = false;
                due = false;
                return was;
            }

            public boolean reset(boolean dueNow) {
                boolean was = running;
                running = true;
                due = dueNow;
                return was;
            }

            public boolean tryRecv() {
                return due && stop();
            }
        }
    }
}
