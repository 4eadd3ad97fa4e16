package dev.weft;

import dev.weft.chan.Case;
import dev.weft.chan.Chan;
import dev.weft.chan.Producer;
import dev.weft.chan.RecvChan;
import dev.weft.chan.Selected;
import dev.weft.chan.impl.Channel;
import dev.weft.chan.impl.Production;
import dev.weft.chan.impl.Selection;
import dev.weft.internal.sched.Clock;
import dev.weft.internal.sched.Engine;
import dev.weft.internal.sched.M;
import dev.weft.internal.sched.Parker;
import dev.weft.internal.sched.Strand;
import dev.weft.internal.sched.Syscall;
import dev.weft.sched.Block;
import dev.weft.sched.Call;
import dev.weft.sched.LockedThread;
import dev.weft.sched.Scheduler;
import dev.weft.sched.Task;
import dev.weft.sched.impl.TaskGoroutine;
import dev.weft.sync.Promise;
import dev.weft.time.Alarm;
import dev.weft.time.Ticker;

import org.jspecify.annotations.Nullable;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;

/**
 * Goroutines, channels, select and timers, for one static import. Every call works from any thread, and acts on the
 * calling goroutine's scheduler or else on a default one that starts on first use.
 *
 * <p>An operation happens or throws, never both: an interrupted wait throws {@link CancellationException}, keeps the
 * interrupt flag, and has sent and taken nothing. Goroutines do not keep the JVM alive.
 */
public final class Weft {
    private Weft() {}

    /** Starts a goroutine. If it fails, the uncaught-exception handler hears of it, with its name and id. */
    public static void go(Task task) {
        Engine.go(new TaskGoroutine(null, task));
    }

    /** Starts a goroutine with a name, which its thread bears and dumps show. */
    public static void go(String name, Task task) {
        Engine.go(new TaskGoroutine(Objects.requireNonNull(name, "name"), task));
    }

    /** Runs the task as a goroutine and waits for it; see {@link Scheduler#call}. */
    public static void run(Task task) {
        scheduler().run(task);
    }

    /** Runs the task as a goroutine and returns its result; see {@link Scheduler#call}. */
    public static <T extends @Nullable Object> T call(Callable<T> task) {
        return scheduler().call(task);
    }

    /** Starts a goroutine with a result. */
    public static <T extends @Nullable Object> Promise<T> async(Callable<T> task) {
        return Promise.start(task);
    }

    /**
     * Starts a goroutine that fills a new channel, and closes the channel with its outcome, so that a failure never
     * looks like the end of the data.
     */
    public static <T> RecvChan<T> produce(int capacity, Producer<T> producer) {
        return Production.start(capacity, producer);
    }

    /** Parks for at least {@code duration}. */
    public static void sleep(Duration duration) {
        Parker.sleep(Clock.nanos(duration, "duration"));
    }

    /** Goes to the back of the queue, so that all other runnable goroutines get a turn. */
    @SuppressWarnings("ThreadPriorityCheck")
    public static void gosched() {
        M.checkpoint();
        Thread.yield();
    }

    /**
     * Runs a call that holds its OS thread, such as native code, file access or a name look-up, and tells the scheduler
     * not to wait before it lends the processor to other goroutines. Calls nest, and may use channels.
     */
    public static <T extends @Nullable Object, X extends Exception> T blocking(Call<T, X> call) throws X {
        Objects.requireNonNull(call, "call");
        M.checkpoint();
        Strand strand = Strand.currentOrNull();
        long entered = Syscall.enter(strand);
        try {
            return call.call();
        } finally {
            Syscall.exit(strand, entered);
        }
    }

    /** As {@link #blocking(Call)}, without a result. */
    public static <X extends Exception> void blocking(Block<X> block) throws X {
        Objects.requireNonNull(block, "block");
        Weft.<Boolean, X>blocking(() -> {
            block.run();
            return true;
        });
    }

    /** Keeps the calling goroutine on one OS thread of its own until the scope is closed. */
    public static LockedThread lockThread() {
        return LockedThread.open();
    }

    /** An unbuffered channel: a send waits for a receiver. */
    public static <T> Chan<T> chan() {
        return new Channel<>(0);
    }

    /** A channel with a buffer of {@code capacity} values. */
    public static <T> Chan<T> chan(int capacity) {
        return new Channel<>(capacity);
    }

    /**
     * Waits until a case is ready and does exactly one, chosen uniformly among those that are. If none is and one of
     * the cases is {@link #otherwise}, that is chosen.
     *
     * @throws CancellationException if interrupted while waiting; no case was done
     */
    @SuppressWarnings("unchecked")
    public static <A, B> Selected.Of2<A, B> select(Case<A> first, Case<B> second) {
        return (Selected.Of2<A, B>) Selection.select(new Case<?>[] {first, second}, true);
    }

    /** Selects among three cases, as {@link #select(Case, Case)} does. */
    @SuppressWarnings("unchecked")
    public static <A, B, C> Selected.Of3<A, B, C> select(Case<A> first, Case<B> second, Case<C> third) {
        return (Selected.Of3<A, B, C>) Selection.select(new Case<?>[] {first, second, third}, true);
    }

    /** Selects among four cases, as {@link #select(Case, Case)} does. */
    @SuppressWarnings("unchecked")
    public static <A, B, C, D> Selected.Of4<A, B, C, D> select(
            Case<A> first, Case<B> second, Case<C> third, Case<D> fourth) {
        return (Selected.Of4<A, B, C, D>) Selection.select(new Case<?>[] {first, second, third, fourth}, true);
    }

    /** Selects among five cases, as {@link #select(Case, Case)} does. */
    @SuppressWarnings("unchecked")
    public static <A, B, C, D, E> Selected.Of5<A, B, C, D, E> select(
            Case<A> first, Case<B> second, Case<C> third, Case<D> fourth, Case<E> fifth) {
        return (Selected.Of5<A, B, C, D, E>)
                Selection.select(new Case<?>[] {first, second, third, fourth, fifth}, true);
    }

    /** Selects among six cases, as {@link #select(Case, Case)} does. */
    @SuppressWarnings("unchecked")
    public static <A, B, C, D, E, F> Selected.Of6<A, B, C, D, E, F> select(
            Case<A> first, Case<B> second, Case<C> third, Case<D> fourth, Case<E> fifth, Case<F> sixth) {
        return (Selected.Of6<A, B, C, D, E, F>)
                Selection.select(new Case<?>[] {first, second, third, fourth, fifth, sixth}, true);
    }

    /** Selects among any number of cases, as {@link #select(Case, Case)} does. With none it waits for ever. */
    @SuppressWarnings("unchecked")
    public static <T> Selected.At<T> select(List<? extends Case<? extends T>> cases) {
        Case<?>[] all = Objects.requireNonNull(cases, "cases").toArray(new Case<?>[0]);
        return (Selected.At<T>) Selection.select(all, false);
    }

    /** The case that {@code select} takes when no other is ready. */
    public static Case<Void> otherwise() {
        return Selection.otherwise();
    }

    /** A channel with one tick after {@code delay}. Once nobody can receive it, it costs no memory. */
    public static RecvChan<Instant> after(Duration delay) {
        return Alarm.after(delay);
    }

    /** One tick after {@code delay}, which can be stopped and reset. */
    public static Alarm alarm(Duration delay) {
        return Alarm.after(delay);
    }

    /** Starts {@code task} as a goroutine after {@code delay}, unless the alarm is stopped first. */
    public static Alarm afterFunc(Duration delay, Task task) {
        return Alarm.after(delay, task);
    }

    /** A tick every {@code period}, which must be positive. */
    public static Ticker ticker(Duration period) {
        return Ticker.every(period);
    }

    /** The scheduler's clock, which ticks and deadlines use. Waiting itself is monotonic. */
    public static Instant now() {
        return Engine.current().now();
    }

    /** The scheduler that these calls act on. */
    public static Scheduler scheduler() {
        return Scheduler.current();
    }
}
