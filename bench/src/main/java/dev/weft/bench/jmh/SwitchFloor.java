package dev.weft.bench.jmh;

import dev.weft.bench.Work;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * The JDK's own cost of one switch, an unpark and a park, with no Weft in it. JMH's thread is the only carrier, so the
 * run queue is a plain deque and nothing here is shared.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(SwitchFloor.SWITCHES)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(value = 1, jvmArgsPrepend = "--add-opens=java.base/java.lang=ALL-UNNAMED")
public class SwitchFloor {
    static final int SWITCHES = 200_000;

    private final Queue<Runnable> runnable = new ArrayDeque<>();
    private final Thread[] players = new Thread[2];
    private int turn;

    @Benchmark
    public void parkUnpark() throws ReflectiveOperationException {
        var constructor =
                Class.forName("java.lang.VirtualThread")
                        .getDeclaredConstructor(Executor.class, String.class, int.class, Runnable.class);
        constructor.setAccessible(true);
        Executor carrier = runnable::add;
        turn = 0;
        for (int i = 0; i < 2; i++) {
            int player = i;
            Runnable play = () -> play(player);
            players[i] = (Thread) constructor.newInstance(carrier, "player", 0, play);
            players[i].start();
        }
        while (!runnable.isEmpty()) {
            runnable.remove().run();
        }
        Work.check(turn, SWITCHES);
    }

    private void play(int player) {
        for (int mine = player; mine < SWITCHES; mine += 2) {
            while (turn != mine) {
                LockSupport.park();
            }
            turn++;
            LockSupport.unpark(players[1 - player]);
        }
    }
}
