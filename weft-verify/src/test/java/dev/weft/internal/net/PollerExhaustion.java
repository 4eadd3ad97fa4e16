package dev.weft.internal.net;

import static dev.weft.verify.Checks.await;
import static dev.weft.verify.Checks.awaitWaiting;
import static dev.weft.verify.Checks.require;

import dev.weft.internal.jdk.Jdk;
import dev.weft.internal.jdk.SocketPollers;
import dev.weft.internal.sched.Rig;
import dev.weft.sched.Task;
import dev.weft.verify.Ballast;

import java.io.IOException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.spi.SelectorProvider;
import java.util.ArrayList;

/**
 * Fills the heap at the point in a poller's work that the argument names. No change that it has accepted may be lost.
 * The main thread plays the driver, and the channels are stand-ins. Needs a small heap.
 */
public final class PollerExhaustion {
    /** More than a new array-based queue has room for. */
    private static final int MANY = 20;

    private final SelectorPoller poller;

    private PollerExhaustion() throws IOException {
        SocketPollers.start(Jdk.stockScheduler()); // A poller waits for this, which a rig does not do.
        Rig.withManualClock();
        poller = SelectorPoller.current();
    }

    public static void main(String[] args) throws Exception {
        var check = new PollerExhaustion();
        switch (args[0]) {
            case "offer" -> check.offerUntilRefused();
            case "leave" -> check.leaveUntilRefused();
            case "register" -> check.registerAgain();
            case "deliver" -> check.deliverWithChangeUnapplied();
            case "close" -> check.closeWithChangeUnapplied();
            default -> throw new IllegalArgumentException(args[0]);
        }
    }

    private void offerUntilRefused() {
        var endpoints = new Endpoint[MANY];
        for (int i = 0; i < MANY; i++) {
            endpoints[i] = new Endpoint(new FakeChannel());
        }
        int accepted = 0;
        try {
            while (accepted < MANY && poller.offer(endpoints[accepted], true)) {
                accepted++;
                Ballast.fill(); // Each time, in case another thread has let go of something.
            }
        } catch (OutOfMemoryError e) {
            // This one is refused, and the rest must stay.
        }
        Ballast.drop();
        require(accepted > 0 && accepted < MANY, "the queue did not run out of memory");
        poller.collect(false);
        for (int i = 0; i < MANY; i++) {
            require(endpoints[i].channel.isRegistered() == (i < accepted), "a change was lost, or refused and applied");
        }
    }

    /** Each cancel but the first fills the heap, since taking a change from its queue frees a little. */
    private void leaveUntilRefused() throws IOException {
        var channels = new ArrayList<FakeChannel>();
        var closers = new ArrayList<Thread>();
        for (int i = 0; i < MANY; i++) {
            var channel = new FakeChannel();
            var endpoint = new Endpoint(channel);
            endpoint.setDeadline(endpoint.in, 1);
            endpoint.await(endpoint.in); // Joins the poller, and times out at once.
            channels.add(channel);
            closers.add(daemon(endpoint::close));
        }
        poller.collect(false);
        for (int i = 0; i < MANY; i++) {
            channels.get(i).fillsHeap = i > 0;
            closers.get(i).start();
            awaitWaiting(closers.get(i));
        }
        collectWithoutMemory();
        channels.forEach(channel -> channel.fillsHeap = false);
        poller.collect(false);
        poller.deliver();
        require(!poller.isActive(), "an endpoint that was leaving was forgotten");
        await(() -> channels.stream().noneMatch(FakeChannel::isOpen), "every close");
    }

    private void registerAgain() {
        var channel = new FakeChannel();
        failToRegister(channel);
        poller.collect(false);
        require(channel.isRegistered(), "the change that lacked memory was lost");
    }

    /** An event ends a writer's interest, which is a second change that could lack memory and displace the first. */
    private void deliverWithChangeUnapplied() {
        var written = new FakeChannel();
        var endpoint = new Endpoint(written);
        Thread writer = daemon(() -> endpoint.await(endpoint.out));
        writer.start();
        awaitWaiting(writer);
        poller.collect(false);
        var unregistered = new FakeChannel();
        failToRegister(unregistered);

        written.fillsHeap = true;
        poller.accept(written.key);
        try {
            poller.deliver();
        } catch (OutOfMemoryError e) {
            // The driver survives that, and collects again.
        }
        Ballast.drop();
        written.fillsHeap = false;
        poller.collect(false);
        require(unregistered.isRegistered(), "the change that lacked memory was displaced");
        await(() -> !writer.isAlive(), "the writer to wake");
    }

    private void closeWithChangeUnapplied() {
        Thread reader = failToRegister(new FakeChannel());
        poller.close();
        await(() -> !reader.isAlive(), "the reader to be dismissed");
    }

    /** Returns a thread that waits to read the channel, which the poller had no memory to register. */
    private Thread failToRegister(FakeChannel channel) {
        var endpoint = new Endpoint(channel);
        Thread reader = daemon(() -> endpoint.await(endpoint.in));
        reader.start();
        awaitWaiting(reader);
        channel.fillsHeap = true;
        collectWithoutMemory();
        channel.fillsHeap = false;
        return reader;
    }

    private void collectWithoutMemory() {
        boolean failed = false;
        try {
            poller.collect(false);
        } catch (OutOfMemoryError e) {
            failed = true;
        }
        Ballast.drop();
        require(failed, "the poller did not run out of memory");
    }

    private static Thread daemon(Task body) {
        return Thread.ofPlatform()
                .daemon()
                .unstarted(() -> {
                    try {
                        body.run();
                    } catch (Exception e) {
                        e.printStackTrace();
                        Runtime.getRuntime().halt(1);
                    }
                });
    }

    /** Has no descriptor, so no selector reports it. It can fill the heap as it is registered, changed or cancelled. */
    private static final class FakeChannel extends SelectableChannel {
        boolean fillsHeap;
        private SelectionKey key;

        @Override
        public SelectionKey register(Selector selector, int ops, Object attachment) {
            needMemory();
            key = new FakeKey();
            key.attach(attachment);
            return key;
        }

        private void needMemory() {
            while (fillsHeap) {
                Ballast.fill();
                Ballast.add(1);
            }
        }

        @Override
        public boolean isRegistered() {
            return key != null;
        }

        @Override
        public int validOps() {
            return SelectionKey.OP_READ | SelectionKey.OP_WRITE;
        }

        @Override
        protected void implCloseChannel() {}

        @Override
        public SelectorProvider provider() {
            throw new UnsupportedOperationException();
        }

        @Override
        public SelectionKey keyFor(Selector selector) {
            throw new UnsupportedOperationException();
        }

        @Override
        public SelectableChannel configureBlocking(boolean block) {
            throw new UnsupportedOperationException();
        }

        @Override
        public boolean isBlocking() {
            throw new UnsupportedOperationException();
        }

        @Override
        public Object blockingLock() {
            throw new UnsupportedOperationException();
        }

        private final class FakeKey extends SelectionKey {
            @Override
            public void cancel() {
                if (fillsHeap) {
                    Ballast.fill();
                }
                key = null;
            }

            @Override
            public SelectableChannel channel() {
                return FakeChannel.this;
            }

            @Override
            public Selector selector() {
                throw new UnsupportedOperationException();
            }

            @Override
            public boolean isValid() {
                throw new UnsupportedOperationException();
            }

            @Override
            public int interestOps() {
                throw new UnsupportedOperationException();
            }

            @Override
            public SelectionKey interestOps(int ops) {
                needMemory();
                return this;
            }

            @Override
            public int readyOps() {
                return OP_WRITE;
            }
        }
    }
}
