package dev.weft.bench.goroutines;

import static dev.weft.Weft.async;
import static dev.weft.Weft.chan;
import static dev.weft.Weft.go;
import static dev.weft.Weft.now;
import static dev.weft.Weft.select;
import static dev.weft.bench.Work.check;
import static dev.weft.bench.Work.mix;
import static dev.weft.bench.Work.triangle;
import static dev.weft.bench.goroutines.Streams.PATIENCE;

import dev.weft.bench.Size;
import dev.weft.chan.Chan;
import dev.weft.chan.RecvChan;
import dev.weft.chan.Selected.First;
import dev.weft.chan.SendChan;
import dev.weft.net.Conn;
import dev.weft.net.Listener;
import dev.weft.sched.Task;
import dev.weft.sync.Context;
import dev.weft.sync.Group;
import dev.weft.sync.Promise;
import dev.weft.sync.WaitGroup;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;

/** The workloads of {@code services.go}. */
final class Services {
    private record Entry(long amount, SendChan<Boolean> ack) {}

    private record Call(long question, CompletableFuture<Long> answer) {}

    private static final class ShutDown extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private Services() {}

    private static void clients(int count, Task body) {
        var group = new WaitGroup();
        for (int i = 0; i < count; i++) {
            group.go(body);
        }
        group.await();
    }

    /** A writer commits whatever has queued up as one group, until its log is closed with a reason. */
    static int commit(Size size) {
        int each = size.of(8_000);
        Chan<Entry> log = chan(256);
        Promise<Long> total = async(() -> write(log));
        clients(
                128,
                () -> {
                    Chan<Boolean> ack = chan(1);
                    for (long i = 0; i < each; i++) {
                        log.send(new Entry(i, ack));
                        ack.recv();
                    }
                });
        log.close(new ShutDown());
        check(total.await(), 128 * triangle(each));
        return 128 * each;
    }

    private static long write(RecvChan<Entry> log) {
        long total = 0;
        var group = new ArrayList<Entry>();
        try {
            for (Entry first : log) {
                group.clear();
                group.add(first);
                log.drainTo(group);
                for (Entry entry : group) {
                    total += entry.amount();
                    entry.ack().send(true);
                }
            }
        } catch (ShutDown _) {
            return total;
        }
        throw new IllegalStateException("the log was closed without its reason");
    }

    /** Jobs go to a group with a limit, and the caller serves those that find it full. */
    static int shed(Size size) {
        int n = size.of(1_000_000);
        var total = new AtomicLong();
        try (var group = Group.open(Context.background(), 64)) {
            for (long i = 0; i < n; i++) {
                long job = i;
                if (!group.tryGo(() -> total.addAndGet(serve(job)))) {
                    total.addAndGet(group.context().call(() -> serve(job)));
                }
            }
        }
        check(total.get(), triangle(n));
        return n;
    }

    private static long serve(long job) {
        return mix(job, 50) == 0 ? 0 : job;
    }

    /** Two look-ups race, and the loser is cancelled. */
    static int race(Size size) {
        int each = size.of(10_000);
        clients(
                16,
                () -> {
                    long sum = 0;
                    for (long i = 0; i < each; i++) {
                        long key = i;
                        Promise<Long> near = async(() -> key);
                        Promise<Long> far = async(() -> key);
                        boolean nearWon = select(near.done(), far.done()) instanceof First(_);
                        sum += (nearWon ? near : far).await();
                        (nearWon ? far : near).cancel();
                    }
                    check(sum, triangle(each));
                });
        return 16 * each;
    }

    /** A handler that must return a stage calls a client library that returns one. */
    static int bridge(Size size) {
        int each = size.of(5_000);
        try (Chan<Call> calls = chan(64)) {
            go(() -> calls.forEach(call -> call.answer().complete(call.question())));
            clients(
                    32,
                    () -> {
                        long sum = 0;
                        for (long i = 0; i < each; i++) {
                            long question = i;
                            sum += async(() -> ask(calls, question)).toCompletableFuture().join();
                        }
                        check(sum, triangle(each));
                    });
        }
        return 32 * each;
    }

    private static long ask(SendChan<Call> calls, long question) {
        var call = new Call(question, new CompletableFuture<>());
        calls.send(call);
        return Promise.<Long>from(call.answer()).await();
    }

    /** Eight-byte requests over sockets, with a deadline on every read and write. */
    static int rpc(Size size) throws IOException {
        int each = size.of(1_000);
        try (var listener = Listener.listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))) {
            go(() -> {
                for (Conn next = listener.accept(); next != null; next = listener.accept()) {
                    Conn conn = next;
                    go(() -> answer(conn));
                }
            });
            clients(
                    32,
                    () -> {
                        try (var conn = Conn.dial(Context.background(), listener.address())) {
                            var frame = ByteBuffer.allocate(Long.BYTES);
                            long sum = 0;
                            for (long question = 0; question < each; question++) {
                                send(conn, frame.putLong(0, question));
                                sum += receive(conn, frame) ? frame.getLong(0) : 0;
                            }
                            check(sum, triangle(each));
                        }
                    });
        }
        return 32 * each;
    }

    private static void answer(Conn conn) throws IOException {
        try (conn) {
            var frame = ByteBuffer.allocate(Long.BYTES);
            while (receive(conn, frame)) {
                send(conn, frame);
            }
        }
    }

    private static boolean receive(Conn conn, ByteBuffer frame) throws IOException {
        conn.setReadDeadline(now().plus(PATIENCE));
        frame.clear();
        while (frame.hasRemaining() && conn.read(frame) >= 0) {}
        return !frame.hasRemaining();
    }

    private static void send(Conn conn, ByteBuffer frame) throws IOException {
        conn.setWriteDeadline(now().plus(PATIENCE));
        conn.write(frame.clear());
    }
}
