package dev.weft.bench;

import static dev.weft.bench.Work.check;

import dev.weft.sched.Task;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.concurrent.atomic.AtomicBoolean;

/** The workloads that ask a contestant only to start threads, await them and sleep. */
public abstract class Portable {
    private static final Duration MILLISECOND = Duration.ofMillis(1);

    /** Threads that are awaited together. */
    public interface Crew {
        void go(Task task);

        /** Waits for every task, and throws if one failed. */
        void await() throws InterruptedException;
    }

    protected Portable() {}

    protected abstract Crew crew();

    protected abstract void sleep(Duration duration) throws InterruptedException;

    protected abstract int procs();

    /** The 99th percentile, in microseconds, of how late a 1 ms sleep ends beside a disturbance. */
    protected final double lateness(Size size, Task disturb) throws InterruptedException {
        var stop = new AtomicBoolean();
        Crew disturbers = crew();
        for (int i = 0; i < 4 * procs(); i++) {
            disturbers.go(() -> {
                while (!stop.get()) {
                    disturb.run();
                }
            });
        }
        var late = new ArrayList<Long>();
        long end = System.nanoTime() + size.window().toNanos();
        do {
            long start = System.nanoTime();
            sleep(MILLISECOND);
            late.add((System.nanoTime() - start) / 1000 - 1000);
        } while (System.nanoTime() - end < 0);
        stop.set(true);
        disturbers.await();
        Collections.sort(late);
        return late.get(late.size() * 99 / 100).doubleValue();
    }

    /** The baseline for {@link #lateness}: the other threads only sleep. */
    protected final double idle(Size size) throws InterruptedException {
        return lateness(size, () -> sleep(Duration.ofMillis(50)));
    }

    /** Microseconds of CPU that the whole process uses in a second, after a burst has ended. */
    protected final double idleCpu(Size size) throws InterruptedException {
        Work.consume(Libc.cpuMicros()); // Links the call, which must not count as idling.
        Crew burst = crew();
        for (int i = 0; i < 100; i++) {
            burst.go(() -> sleep(MILLISECOND));
        }
        burst.await();
        sleep(size.window().dividedBy(10));
        long before = Libc.cpuMicros();
        sleep(size.window());
        return (Libc.cpuMicros() - before) * 1e9 / size.window().toNanos();
    }

    /** Echo over the JDK's own sockets, with Nagle's algorithm off as it is in Go. */
    protected final int echoJdk(Size size) throws IOException, InterruptedException {
        int each = size.of(500);
        Crew crew = crew();
        try (var listener = new ServerSocket(0, 4096, InetAddress.getLoopbackAddress())) {
            for (int i = 0; i < 200; i++) {
                crew.go(() -> {
                    try (var socket = new Socket(listener.getInetAddress(), listener.getLocalPort())) {
                        socket.setTcpNoDelay(true);
                        askEchoes(socket.getInputStream(), socket.getOutputStream(), each);
                    }
                });
            }
            for (int i = 0; i < 200; i++) {
                Socket socket = listener.accept();
                crew.go(() -> {
                    try (socket) {
                        socket.setTcpNoDelay(true);
                        answerEchoes(socket.getInputStream(), socket.getOutputStream());
                    }
                });
            }
            crew.await();
        }
        return 200 * each;
    }

    /** The client's side of one echo connection. */
    public static void askEchoes(InputStream in, OutputStream out, int count) throws IOException {
        byte[] buffer = new byte[64];
        for (int i = 0; i < count; i++) {
            out.write(buffer);
            check(in.readNBytes(buffer, 0, 64), 64);
        }
    }

    /** The server's side of one echo connection. */
    public static void answerEchoes(InputStream in, OutputStream out) throws IOException {
        byte[] buffer = new byte[64];
        while (in.readNBytes(buffer, 0, 64) == 64) {
            out.write(buffer);
        }
    }
}
