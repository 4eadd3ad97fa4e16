package dev.weft.packaging;

import dev.weft.Weft;
import dev.weft.net.Conn;
import dev.weft.net.Listener;
import dev.weft.sched.Scheduler;
import dev.weft.sync.Context;
import dev.weft.sync.Group;
import dev.weft.sync.Mutex;
import dev.weft.sync.Once;
import dev.weft.sync.Promise;
import dev.weft.sync.RWMutex;
import dev.weft.sync.WaitGroup;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URL;
import java.net.URLClassLoader;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Each way into the API, and a program that prints what each throws as the very first call and as later ones. */
enum Entrance {
    GO,
    RUN,
    CALL,
    ASYNC,
    PRODUCE,
    SLEEP,
    GOSCHED,
    BLOCKING,
    LOCK_THREAD,
    CHAN,
    SELECT,
    AFTER,
    ALARM,
    AFTER_FUNC,
    TICKER,
    NOW,
    SCHEDULER,
    BUILDER,
    WAIT_GROUP,
    MUTEX,
    RW_MUTEX,
    ONCE,
    PROMISE_FROM,
    CONTEXT_CANCEL,
    CONTEXT_TIMEOUT,
    GROUP,
    LISTEN,
    DIAL;

    /** A class loader of its own gives each entrance a Weft that nothing has touched. */
    public static void main(String[] args) throws Exception {
        URL[] code = {
            Entrance.class.getProtectionDomain().getCodeSource().getLocation(),
            Weft.class.getProtectionDomain().getCodeSource().getLocation()
        };
        for (Entrance entrance : values()) {
            try (var fresh = new URLClassLoader(code, ClassLoader.getPlatformClassLoader())) {
                var attempt = fresh.loadClass(Entrance.class.getName()).getDeclaredMethod("attempt", String.class);
                attempt.setAccessible(true);
                for (Entrance next : List.of(entrance, entrance, GO)) {
                    System.out.println(next + " after " + entrance + ": " + attempt.invoke(null, next.name()));
                }
            }
        }
    }

    static String attempt(String name) {
        try {
            valueOf(name).enter();
            return "nothing thrown";
        } catch (Throwable thrown) {
            return thrown.toString();
        }
    }

    private void enter() throws Exception {
        Duration moment = Duration.ofMillis(1);
        switch (this) {
            case GO -> Weft.go(() -> {});
            case RUN -> Weft.run(() -> {});
            case CALL -> Weft.call(() -> 1);
            case ASYNC -> Weft.async(() -> 1);
            case PRODUCE -> Weft.produce(0, _ -> {});
            case SLEEP -> Weft.sleep(moment);
            case GOSCHED -> Weft.gosched();
            case BLOCKING -> Weft.blocking(() -> 1);
            case LOCK_THREAD -> Weft.lockThread();
            case CHAN -> Weft.chan();
            case SELECT -> Weft.select(List.of(Weft.otherwise()));
            case AFTER -> Weft.after(moment);
            case ALARM -> Weft.alarm(moment);
            case AFTER_FUNC -> Weft.afterFunc(moment, () -> {});
            case TICKER -> Weft.ticker(moment);
            case NOW -> Weft.now();
            case SCHEDULER -> Weft.scheduler();
            case BUILDER -> Scheduler.builder().build();
            case WAIT_GROUP -> new WaitGroup().await();
            case MUTEX -> new Mutex().lock();
            case RW_MUTEX -> new RWMutex().readLock().lock();
            case ONCE -> new Once().run(() -> {});
            case PROMISE_FROM -> Promise.from(CompletableFuture.completedFuture(1)).await();
            case CONTEXT_CANCEL -> Context.background().withCancel().cancel();
            case CONTEXT_TIMEOUT -> Context.background().withTimeout(moment);
            case GROUP -> Group.open().close();
            case LISTEN -> Listener.listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0)).close();
            case DIAL -> {
                try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                    Conn.dial((InetSocketAddress) server.getLocalSocketAddress()).close();
                }
            }
        }
    }
}
