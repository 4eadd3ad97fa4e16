package dev.weft.bench.goroutines;

import static dev.weft.Weft.afterFunc;
import static dev.weft.Weft.alarm;
import static dev.weft.Weft.chan;
import static dev.weft.Weft.go;
import static dev.weft.Weft.gosched;
import static dev.weft.Weft.now;
import static dev.weft.Weft.select;
import static dev.weft.bench.Work.check;
import static dev.weft.bench.Work.triangle;
import static dev.weft.bench.goroutines.Streams.PATIENCE;
import static dev.weft.bench.goroutines.Streams.numbers;

import static java.util.Objects.requireNonNull;

import dev.weft.bench.Size;
import dev.weft.chan.Chan;
import dev.weft.chan.RecvChan;
import dev.weft.chan.Selected.First;
import dev.weft.chan.Selected.Second;
import dev.weft.chan.Selected.Third;
import dev.weft.chan.SendChan;
import dev.weft.sync.Context;
import dev.weft.sync.Group;
import dev.weft.sync.Mutex;
import dev.weft.sync.Promise;
import dev.weft.sync.WaitGroup;

import java.util.ArrayList;
import java.util.List;

/** The workloads of {@code extra.go} that are built from contexts and time-outs. */
final class Requests {
    private record Request(long amount, SendChan<Long> reply) {}

    private Requests() {}

    /** A crawl a level at a time, 32 pages at once. */
    static int crawl(Size size) {
        int n = size.of(200_000);
        var mutex = new Mutex();
        boolean[] seen = new boolean[n];
        seen[0] = true;
        long sum = 0;
        List<Integer> level = List.of(0);
        while (!level.isEmpty()) {
            var next = new ArrayList<Integer>();
            try (var group = Group.open(Context.background(), 32)) {
                for (int page : level) {
                    sum += page;
                    group.go(() -> {
                        group.context().throwIfDone();
                        gosched(); // the fetch
                        mutex.lock();
                        try {
                            addLinks(page, seen, next);
                        } finally {
                            mutex.unlock();
                        }
                    });
                }
            }
            level = next;
        }
        check(sum, triangle(n));
        return n;
    }

    private static void addLinks(int page, boolean[] seen, List<Integer> next) {
        for (int k = 1; k <= 5; k++) {
            int link = (4 * page + k) % seen.length;
            if (!seen[link]) {
                seen[link] = true;
                next.add(link);
            }
        }
    }

    /** Each request, under the server's context, asks four back ends at once and adds up their parts. */
    static int scatter(Size size) {
        int each = size.of(10_000);
        try (var server = Context.background().withCancel()) {
            var clients = new WaitGroup();
            for (int client = 0; client < 16; client++) {
                clients.go(() ->
                        server.run(() -> {
                            for (long i = 0; i < each; i++) {
                                check(gather(server, i), 4 * i);
                            }
                        }));
            }
            clients.await();
        }
        return 16 * each;
    }

    private static long gather(Context server, long question) {
        try (var group = Group.open(server)) {
            var parts = new ArrayList<Promise<Long>>(4);
            for (int k = 0; k < 4; k++) {
                parts.add(group.async(() -> group.context().isDone() ? 0 : question));
            }
            long sum = 0;
            for (var part : parts) {
                sum += part.await();
            }
            return sum;
        }
    }

    /** One goroutine owns a balance, and each request to it has its own time-out. */
    static int actor(Size size) {
        int each = size.of(3_000);
        try (Chan<Request> requests = chan();
                var server = Context.background().withCancel()) {
            go(() -> {
                long balance = 0;
                for (var request : requests) {
                    balance += request.amount();
                    request.reply().send(balance);
                }
            });
            var clients = new WaitGroup();
            for (int client = 0; client < 64; client++) {
                clients.go(() -> {
                    for (int i = 0; i < each; i++) {
                        deposit(server, requests, i);
                    }
                });
            }
            clients.await();
            check(deposit(server, requests, 0), 64 * triangle(each));
        }
        return 64 * each;
    }

    private static long deposit(Context server, SendChan<Request> requests, long amount) {
        try (var context = server.withTimeout(PATIENCE)) {
            Chan<Long> reply = chan(1);
            if (select(requests.sending(new Request(amount, reply)), context.done()) instanceof First(_)
                    && select(reply, context.done()) instanceof First(var balance)) {
                return requireNonNull(balance);
            }
            throw requireNonNull(context.cause());
        }
    }

    /** Each question goes to three replicas, of which one answers and two wait to be cancelled. */
    static int hedge(Size size) {
        int each = size.of(5_000);
        var clients = new WaitGroup();
        for (int client = 0; client < 16; client++) {
            clients.go(() -> {
                var replicas = new WaitGroup();
                long sum = 0;
                for (int i = 0; i < each; i++) {
                    sum += ask(i, replicas);
                }
                replicas.await();
                check(sum, triangle(each));
            });
        }
        clients.await();
        return 16 * each;
    }

    private static long ask(long question, WaitGroup replicas) {
        try (var context = Context.background().withDeadline(now().plus(PATIENCE))) {
            var answers = new ArrayList<Chan<Long>>(3);
            for (int k = 0; k < 3; k++) {
                Chan<Long> answer = chan(1);
                answers.add(answer);
                boolean knows = question % 3 == k;
                replicas.go(() -> {
                    if (knows) {
                        answer.send(question);
                    } else {
                        select(List.of(context.done()));
                    }
                });
            }
            return requireNonNull(select(answers).value());
        }
    }

    /** A thousand sessions, each with an idle time-out that every message puts back. */
    static int sessions(Size size) {
        int each = size.of(1_000);
        try (var server = Context.background().withCancel()) {
            var sessions = new WaitGroup();
            var closed = new WaitGroup();
            closed.add(1000);
            for (int i = 0; i < 1000; i++) {
                sessions.go(() -> check(session(server, numbers(4, 0, each), closed), triangle(each)));
            }
            sessions.await();
            closed.await();
        }
        return 1000 * each;
    }

    private static long session(Context server, RecvChan<Long> messages, WaitGroup closed) {
        try (var context = server.withCancel();
                var _ = afterFunc(PATIENCE.multipliedBy(10), context::cancel);
                var idle = alarm(PATIENCE)) {
            context.onDone(closed::done);
            long sum = 0;
            while (true) {
                switch (select(messages, idle, context.done())) {
                    case First(var message) -> {
                        if (message == null) {
                            return sum;
                        }
                        sum += message;
                        idle.reset(PATIENCE);
                    }
                    case Second(_) -> throw new IllegalStateException("an idle session");
                    case Third(_) -> throw requireNonNull(context.cause());
                }
            }
        }
    }
}
