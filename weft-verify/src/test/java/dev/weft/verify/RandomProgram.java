package dev.weft.verify;

import static dev.weft.Weft.after;
import static dev.weft.Weft.chan;
import static dev.weft.Weft.gosched;
import static dev.weft.Weft.otherwise;
import static dev.weft.Weft.select;

import dev.weft.chan.Case;
import dev.weft.chan.Chan;
import dev.weft.sched.Scheduler;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

/**
 * A layered graph of nodes joined by channels, all chosen by a seed, and run under real schedulers. Every value must
 * reach the last layer exactly once, no channel may reorder one sender's values, and everything must end.
 *
 * <p>A time-out, an interrupt or a resize can hide a lost wake-up by causing another, so each is off in most programs.
 */
final class RandomProgram {
    private static final int[] CAPACITIES = {0, 0, 1, 2, 7, 64, 64, 1500};
    private static final int[] PROCS = {1, 2, 2, 2, 3, 4, 8, 64};
    private static final int MAX_WIDTH = 4;

    private enum Kind {
        GOROUTINE,
        FOREIGN_GOROUTINE,
        FACTORY_THREAD,
        LOCKED_GOROUTINE,
        STOCK_VIRTUAL,
        PLATFORM
    }

    /** A value on one hop. The fields are plain, so that a missing happens-before edge can show. */
    private static final class Parcel {
        int value;
        int sender;
        int sequence;
    }

    private static final class Link {
        final Chan<Parcel> channel;
        final AtomicInteger senders = new AtomicInteger();
        int receivers;

        Link(int capacity) {
            channel = chan(capacity);
        }
    }

    private final long seed;
    private final SplittableRandom random;
    private final boolean timeouts;
    private final boolean interrupts;
    private final boolean resizes;
    private final boolean mixed;
    private final int anticPeriod;
    private final int valuesPerSource;
    private final List<Node> nodes = new ArrayList<>();
    private final Antics antics = new Antics();
    private final AtomicReference<Throwable> failure = new AtomicReference<>();
    private int values;

    /** {@code scale} multiplies the number of values. */
    RandomProgram(long seed, int scale) {
        this.seed = seed;
        random = new SplittableRandom(seed);
        timeouts = random.nextInt(3) == 0;
        interrupts = random.nextInt(3) == 0;
        resizes = random.nextInt(3) == 0;
        mixed = random.nextInt(3) == 0;
        anticPeriod = 8 << (4 * random.nextInt(4));
        valuesPerSource = scale * Math.min(mixed ? 30 : 4_000, 2 * anticPeriod);
        connect();
    }

    /** Arguments: the first seed, the last, and the scale. */
    public static void main(String[] args) throws InterruptedException {
        for (long seed = Long.parseLong(args[0]); seed <= Long.parseLong(args[1]); seed++) {
            new RandomProgram(seed, Integer.parseInt(args[2])).run();
        }
    }

    /** Runs the program, and returns how many sends, receives, locks and starts it made. */
    long run() throws InterruptedException {
        var ended = new CountDownLatch(nodes.size());
        try (Scheduler home = open();
                Scheduler foreign = mixed ? open() : null) {
            for (Node node : nodes) {
                node.start(home, foreign, ended);
            }
            supervise(home, ended);
            Checks.await(() -> home.stats().goroutines() == 0, "the last goroutine of random program " + seed);
        }
        var arrivals = new byte[values];
        for (Node node : nodes) {
            for (int i = 0; node.arrived != null && i < values; i++) {
                arrivals[i] += node.arrived[i];
            }
        }
        for (int i = 0; i < values; i++) {
            if (arrivals[i] != 1) {
                throw fault("value " + i + " arrived " + arrivals[i] + " times", null);
            }
        }
        if (!antics.addsUp()) {
            throw fault("an update under a lock was lost", null);
        }
        return operations();
    }

    private Scheduler open() {
        return Scheduler.builder()
                .procs(PROCS[random.nextInt(PROCS.length)])
                .idleTimeout(Duration.ofMillis(random.nextBoolean() ? 1 : 10_000))
                .build();
    }

    private void connect() {
        List<Link> inputs = List.of();
        for (int layer = 0, last = 1 + random.nextInt(4); layer <= last; layer++) {
            var outputs = new ArrayList<Link>();
            for (int i = layer == last ? 0 : 1 + random.nextInt(3); i > 0; i--) {
                outputs.add(new Link(CAPACITIES[random.nextInt(CAPACITIES.length)]));
            }
            int width = 1 + random.nextInt(MAX_WIDTH);
            for (int place = 0; place < width; place++) {
                nodes.add(new Node(place, share(inputs, place, width), share(outputs, place, width)));
            }
            inputs = outputs;
        }
    }

    /** Some of the links, such that the nodes of a layer use them all between them. */
    private List<Link> share(List<Link> links, int place, int width) {
        var own = new ArrayList<Link>();
        for (int i = 0; i < links.size(); i++) {
            if (i % width == place || i == place % links.size() || random.nextInt(4) == 0) {
                own.add(links.get(i));
            }
        }
        return own;
    }

    private void supervise(Scheduler home, CountDownLatch ended) throws InterruptedException {
        long seen = -1;
        long movedAt = 0;
        long pause = interrupts || resizes ? 500 : 100_000;
        while (!ended.await(pause, TimeUnit.MICROSECONDS) && failure.get() == null) {
            if (interrupts) {
                nodes.get(random.nextInt(nodes.size())).interrupt();
            }
            if (resizes && random.nextInt(4) == 0) {
                home.setProcs(1 + random.nextInt(random.nextInt(8) == 0 ? 64 : 4));
            }
            if (operations() != seen) {
                seen = operations();
                movedAt = System.nanoTime();
            } else if (System.nanoTime() - movedAt > Checks.STALL_NANOS) {
                var stacks = new StringBuilder("nothing moves; " + home.stats());
                nodes.forEach(node -> node.describe(stacks));
                throw fault(stacks.toString(), null);
            }
        }
        if (failure.get() != null) {
            throw fault("a node failed", failure.get());
        }
    }

    private long operations() {
        return nodes.stream().mapToLong(node -> node.operations).sum();
    }

    private AssertionError fault(String what, Throwable cause) {
        return new AssertionError("Random program " + seed + ": " + what, cause);
    }

    private final class Node {
        private final int place;
        private final List<Link> inputs;
        private final List<Link> outputs;
        private final SplittableRandom own = random.split();
        private final Kind kind = mixed ? Kind.values()[own.nextInt(Kind.values().length)] : Kind.GOROUTINE;
        private final int firstValue = values;
        private final int[] sent;
        private final int[][] received;
        private final boolean[] drained;
        private int open;
        private Thread thread;
        byte[] arrived;

        /** Read without synchronisation while the node runs, only to see that it moves. */
        long operations;

        Node(int place, List<Link> inputs, List<Link> outputs) {
            this.place = place;
            this.inputs = inputs;
            this.outputs = outputs;
            sent = new int[outputs.size()];
            received = new int[inputs.size()][MAX_WIDTH];
            drained = new boolean[inputs.size()];
            open = inputs.size();
            inputs.forEach(link -> link.receivers++);
            outputs.forEach(link -> link.senders.incrementAndGet());
            values += inputs.isEmpty() ? valuesPerSource : 0;
            arrived = outputs.isEmpty() ? new byte[values] : null;
        }

        void start(Scheduler home, Scheduler foreign, CountDownLatch ended) {
            Runnable body =
                    () -> {
                        try {
                            expose(Thread.currentThread());
                            if (kind == Kind.LOCKED_GOROUTINE) {
                                Antics.onOneThread(this::work);
                            } else {
                                work();
                            }
                        } catch (Throwable t) {
                            failure.compareAndSet(null, t);
                        } finally {
                            expose(null);
                            ended.countDown();
                        }
                    };
            switch (kind) {
                case GOROUTINE, LOCKED_GOROUTINE -> home.go(body::run);
                case FOREIGN_GOROUTINE -> foreign.go(body::run);
                case FACTORY_THREAD -> home.threadFactory().newThread(body).start();
                case STOCK_VIRTUAL -> Thread.ofVirtual().start(body);
                case PLATFORM -> Thread.ofPlatform().daemon().start(body);
            }
        }

        private synchronized void expose(Thread running) {
            thread = running;
        }

        synchronized void interrupt() {
            if (thread != null) {
                thread.interrupt();
            }
        }

        synchronized void describe(StringBuilder text) {
            if (thread != null) {
                text.append("\n" + kind + " " + thread + " " + thread.getState());
                for (StackTraceElement frame : thread.getStackTrace()) {
                    text.append("\n\tat ").append(frame);
                }
            }
        }

        private void work() {
            for (int i = 0; inputs.isEmpty() && i < valuesPerSource; i++) {
                var parcel = new Parcel();
                parcel.value = firstValue + i;
                pass(parcel);
            }
            while (open > 0) {
                Parcel parcel = null;
                try {
                    parcel = receive();
                } catch (CancellationException e) {
                    absorb(e);
                }
                if (parcel != null) {
                    operations++;
                    pass(parcel);
                }
            }
            for (Link link : outputs) {
                if (link.senders.decrementAndGet() == 0) {
                    link.channel.close();
                }
            }
        }

        private void pass(Parcel parcel) {
            if (own.nextInt(anticPeriod) == 0) {
                try {
                    operations += antics.perform(own, timeouts);
                } catch (CancellationException e) {
                    absorb(e);
                }
            }
            if (outputs.isEmpty()) {
                arrived[parcel.value]++;
                return;
            }
            for (boolean gone = false; !gone; ) {
                try {
                    gone = send(parcel);
                } catch (CancellationException e) {
                    absorb(e);
                }
            }
            operations++;
        }

        private void absorb(CancellationException e) {
            if (!interrupts || !Thread.interrupted()) {
                throw new AssertionError("cancelled without an interrupt, or with the flag lost", e);
            }
        }

        /** Returns null if nothing came. */
        private Parcel receive() {
            int index = 0;
            Object got;
            if (inputs.size() == 1 && !(timeouts && own.nextInt(8) == 0)) {
                got = inputs.getFirst().channel.recv();
            } else {
                var cases = new ArrayList<Case<?>>(inputs.size() + 1);
                for (int i = 0; i < inputs.size(); i++) {
                    cases.add(inputs.get(i).channel.when(!drained[i]));
                }
                var selected = select(withWayOut(cases));
                index = selected.index();
                got = selected.value();
            }
            if (index == inputs.size()) {
                gosched();
                return null;
            }
            if (got instanceof Parcel parcel) {
                int step = parcel.sequence - received[index][parcel.sender];
                if (step < 1 || (step > 1 && inputs.get(index).receivers == 1)) {
                    throw new AssertionError("value " + parcel.value + " is out of order by " + (step - 1));
                }
                received[index][parcel.sender] = parcel.sequence;
                return parcel;
            }
            drained[index] = true;
            open--;
            return null;
        }

        private boolean send(Parcel parcel) {
            int index = 0;
            if (outputs.size() == 1 && !(timeouts && own.nextInt(8) == 0)) {
                outputs.getFirst().channel.send(stamp(parcel, parcel.value, 0));
            } else {
                var cases = new ArrayList<Case<?>>(outputs.size() + 1);
                for (int i = 0; i < outputs.size(); i++) {
                    cases.add(outputs.get(i).channel.sending(stamp(new Parcel(), parcel.value, i)));
                }
                index = select(withWayOut(cases)).index();
            }
            if (index == outputs.size()) {
                gosched();
                return false;
            }
            sent[index]++;
            return true;
        }

        private Parcel stamp(Parcel parcel, int value, int output) {
            parcel.value = value;
            parcel.sender = place;
            parcel.sequence = sent[output] + 1;
            return parcel;
        }

        private List<Case<?>> withWayOut(List<Case<?>> cases) {
            if (timeouts && own.nextBoolean()) {
                cases.add(own.nextInt(8) == 0 ? otherwise() : after(Duration.ofNanos(own.nextInt(200_000))));
            }
            return cases;
        }
    }
}
