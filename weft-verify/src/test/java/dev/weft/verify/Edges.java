package dev.weft.verify;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.weft.Weft;
import dev.weft.chan.Chan;
import dev.weft.sync.Context;
import dev.weft.sync.Mutex;
import dev.weft.sync.Once;
import dev.weft.sync.RWMutex;
import dev.weft.sync.WaitGroup;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressMeta;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** The edges of docs/memory-model.md, for jcstress. All data is in plain fields. */
public final class Edges {
    private Edges() {}

    /** The first result says that the edge was crossed, and the second that the write before it was seen. */
    @Outcome(id = "true, false", expect = FORBIDDEN)
    @Outcome(expect = ACCEPTABLE)
    public static class Edge {
        boolean written;
    }

    @JCStressTest
    @JCStressMeta(Edge.class)
    @State
    public static class GoAndAwait extends Edge {
        boolean echoed;

        @Actor
        public void starter(ZZ_Result result) {
            written = true;
            Weft.async(
                            () -> {
                                echoed = written;
                                return null;
                            })
                    .await();
            result.r1 = true;
            result.r2 = echoed;
        }
    }

    @JCStressTest
    @JCStressMeta(Edge.class)
    @State
    public static class SendBeforeReceive extends Edge {
        final Chan<Integer> channel = Weft.chan(1);

        @Actor
        public void sender() {
            written = true;
            channel.send(1);
        }

        @Actor
        public void receiver(ZZ_Result result) {
            result.r1 = channel.tryRecv() != null;
            result.r2 = written;
        }
    }

    @JCStressTest
    @JCStressMeta(Edge.class)
    @State
    public static class ReceiveBeforeUnbufferedSendEnds extends Edge {
        final Chan<Integer> channel = Weft.chan();

        @Actor
        public void receiver() {
            written = true;
            channel.recv();
        }

        @Actor
        public void sender(ZZ_Result result) {
            channel.send(1);
            result.r1 = true;
            result.r2 = written;
        }
    }

    @JCStressTest
    @JCStressMeta(Edge.class)
    @State
    public static class ReceiveBeforeSlotIsReused extends Edge {
        final Chan<Integer> channel = Weft.chan(1);

        public ReceiveBeforeSlotIsReused() {
            channel.send(1);
        }

        @Actor
        public void receiver() {
            written = true;
            channel.recv();
        }

        @Actor
        public void sender(ZZ_Result result) {
            result.r1 = channel.trySend(2);
            result.r2 = written;
        }
    }

    @JCStressTest
    @JCStressMeta(Edge.class)
    @State
    public static class CloseBeforeEnd extends Edge {
        final Chan<Integer> channel = Weft.chan();

        @Actor
        public void closer() {
            written = true;
            channel.close();
        }

        @Actor
        public void receiver(ZZ_Result result) {
            result.r1 = channel.recv() == null;
            result.r2 = written;
        }
    }

    @JCStressTest
    @JCStressMeta(Edge.class)
    @State
    public static class UnlockBeforeLock extends Edge {
        final Mutex mutex = new Mutex();

        public UnlockBeforeLock() {
            mutex.lock();
        }

        @Actor
        public void holder() {
            written = true;
            mutex.unlock();
        }

        @Actor
        public void next(ZZ_Result result) {
            result.r1 = mutex.tryLock();
            result.r2 = written;
        }
    }

    @JCStressTest
    @JCStressMeta(Edge.class)
    @State
    public static class WriteUnlockBeforeReadLock extends Edge {
        final RWMutex mutex = new RWMutex();

        public WriteUnlockBeforeReadLock() {
            mutex.writeLock().lock();
        }

        @Actor
        public void writer() {
            written = true;
            mutex.writeLock().unlock();
        }

        @Actor
        public void reader(ZZ_Result result) {
            mutex.readLock().lock();
            result.r1 = true;
            result.r2 = written;
        }
    }

    @JCStressTest
    @JCStressMeta(Edge.class)
    @State
    public static class DoneBeforeAwait extends Edge {
        final WaitGroup group = new WaitGroup();

        public DoneBeforeAwait() {
            group.add(1);
        }

        @Actor
        public void worker() {
            written = true;
            group.done();
        }

        @Actor
        public void waiter(ZZ_Result result) {
            group.await();
            result.r1 = true;
            result.r2 = written;
        }
    }

    @JCStressTest
    @JCStressMeta(Edge.class)
    @State
    public static class OnceBeforeReturn extends Edge {
        final Once once = new Once();

        @Actor
        public void first() {
            once.run(() -> written = true);
        }

        @Actor
        public void second(ZZ_Result result) {
            first();
            result.r1 = true;
            result.r2 = written;
        }
    }

    @JCStressTest
    @JCStressMeta(Edge.class)
    @State
    public static class CancelBeforeDone extends Edge {
        final Context.Cancellable context = Context.background().withCancel();
        final Context child = context.withCancel();

        @Actor
        public void canceller() {
            written = true;
            context.cancel();
        }

        @Actor
        public void observer(ZZ_Result result) {
            result.r1 = child.isDone();
            result.r2 = written;
        }
    }

    /** Each sends and then polls the other's channel. In any one order of the four, a poll finds a value. */
    @JCStressTest
    @Outcome(id = "false, false", expect = FORBIDDEN)
    @Outcome(expect = ACCEPTABLE)
    @State
    public static class OneOrderForAllChannels {
        final Chan<Integer> a = Weft.chan(1);
        final Chan<Integer> b = Weft.chan(1);

        @Actor
        public void first(ZZ_Result result) {
            a.send(1);
            result.r1 = b.tryRecv() != null;
        }

        @Actor
        public void second(ZZ_Result result) {
            b.send(1);
            result.r2 = a.tryRecv() != null;
        }
    }
}
