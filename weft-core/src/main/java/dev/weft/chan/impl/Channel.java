package dev.weft.chan.impl;

import dev.weft.chan.Case;
import dev.weft.chan.Chan;
import dev.weft.chan.ChanClosedException;
import dev.weft.internal.jdk.Jdk;
import dev.weft.internal.sched.Failure;
import dev.weft.internal.sched.M;
import dev.weft.internal.sched.Parker;
import dev.weft.internal.sched.Placement;
import dev.weft.internal.sched.Selectable;
import dev.weft.internal.sched.WaitReason;
import dev.weft.internal.sched.Waiter;

import org.jspecify.annotations.Nullable;

import java.util.Objects;

/**
 * A channel: a ring buffer and a queue of waiters under one spin lock.
 *
 * <p>Invariants, while the channel is open. A receiver waits only if the buffer is empty, a sender only if it is full.
 * Both kinds wait at once only for one select that has both cases, or as waiters whose wait has ended, so they share a
 * queue; a sender's waiter holds its value and a receiver's holds null. A value goes straight to the longest waiter, so
 * nobody overtakes. Once the channel is closed nobody queues, and the counts of waiters mean nothing.
 *
 * <p>The lock guards every field. A read without it follows a read of the lock's version, outwaits a holder seen then,
 * and may only decide that an attempt fails; waiting is decided under the lock. Waiters are woken after its release.
 */
public final class Channel<T> extends Receiving<T> implements Chan<T> {
    /** Larger buffers grow as they fill, so that a generous capacity costs nothing until it is used. */
    private static final int FIRST_BUFFER = 1024;

    private static final byte CONGESTED = 4;
    private static final Object CLOSED = new Object();
    private static final @Nullable Object[] NO_BUFFER = {};

    private final int capacity;
    private @Nullable Object[] buffer;
    private int head;
    private int count;
    private int senders;
    private int receivers;
    private boolean closed;

    /** Counts down the times that the last waiting receiver was woken, from when a sender last had to wait. */
    private byte congestion;

    private @Nullable Failure failure;

    /** An open channel. */
    public Channel(int capacity) {
        Jdk.require();
        if (capacity < 0) {
            throw new IllegalArgumentException("capacity must not be negative: " + capacity);
        }
        this.capacity = capacity;
        buffer = capacity == 0 ? NO_BUFFER : new Object[Math.min(capacity, FIRST_BUFFER)];
    }

    @Override
    public void send(T value) {
        Objects.requireNonNull(value, "value");
        M.checkpoint();
        while (!offer(value)) {
            throwIfClosed();
            Parker parker = Parker.current();
            Waiter waiter = parker.arm();
            if (enqueueSender(waiter, value)) {
                parker.awaitOrThrow(this, waiter, WaitReason.CHAN_SEND);
                sent(waiter);
                return;
            }
        }
    }

    @Override
    public boolean trySend(T value) {
        Objects.requireNonNull(value, "value");
        M.checkpoint();
        return offer(value);
    }

    @Override
    public Case<Void> sending(@Nullable T value) {
        return new Sending(this, value);
    }

    boolean looksSendable() {
        int version = version();
        if ((version & 1) != 0 && !hasRoom()) {
            outwait(version);
        }
        return hasRoom();
    }

    private boolean hasRoom() {
        return count < capacity || receivers > 0 || closed;
    }

    /** Sends without waiting; false if the channel is full or closed. */
    boolean offer(Object value) {
        if (!looksSendable()) {
            return false;
        }
        acquire();
        touch();
        if (receivers > 0 || count == buffer.length || closed) {
            return offerSlowly(value);
        }
        put(value);
        release();
        return true;
    }

    /** Entered with the lock, which it releases. */
    private boolean offerSlowly(Object value) {
        Parker receiver = closed ? null : claimReceiver(value);
        if (receiver != null) {
            boolean fills = capacity <= 1 || congestion > 0;
            if (receivers == 0 && congestion > 0) {
                congestion--;
            }
            release();
            // A buffer that no one sender fills does so only if the others run first.
            receiver.wake(fills ? placement() : Placement.LAST);
            return true;
        }
        try {
            if (closed || count == capacity) {
                return false;
            }
            if (count == buffer.length) {
                grow();
            }
            put(value);
            return true;
        } finally {
            release();
        }
    }

    boolean enqueueSender(Waiter waiter, Object value) {
        acquire();
        boolean waits = !closed && count == capacity && (receivers == 0 || !hasPartner(waiter, false));
        if (waits) {
            waiter.value = value;
            add(waiter);
            senders++;
            congestion = CONGESTED;
        }
        release();
        return waits;
    }

    /** Finishes a send whose waiter was claimed. */
    void sent(Waiter claimed) {
        if (claimed.take() == CLOSED) {
            throwIfClosed();
        }
    }

    void throwIfClosed() {
        version();
        if (closed) {
            acquire(); // The failure is sure to be visible only once the closer has let go.
            release();
            throw new ChanClosedException(failure == null ? null : failure.peek());
        }
    }

    @Override
    public boolean looksReady() {
        int version = version();
        if ((version & 1) != 0 && !hasValue()) {
            outwait(version);
        }
        return hasValue();
    }

    private boolean hasValue() {
        return count > 0 || senders > 0 || closed;
    }

    @Override
    public @Nullable Object attempt() {
        if (!looksReady()) {
            return Selectable.NOT_READY;
        }
        acquire();
        touch();
        if (senders > 0 || count == 0) {
            return attemptSlowly();
        }
        Object value = take();
        release();
        return value;
    }

    /** Entered with the lock, which it releases. */
    private @Nullable Object attemptSlowly() {
        Object value = count > 0 ? take() : Selectable.NOT_READY;
        boolean open = !closed;
        while (open && senders > 0) {
            Waiter sender = unlinkFirst(true);
            Object offered = sender.take(); // Before the claim, after which the waiter is the sender's again.
            if (sender.claim() && offered != null) {
                if (value == Selectable.NOT_READY) {
                    value = offered;
                } else {
                    put(offered);
                }
                release();
                sender.parker.wake(placement());
                return value;
            }
        }
        release();
        return value != Selectable.NOT_READY || open ? value : end();
    }

    @Override
    public boolean enqueue(Waiter waiter) {
        acquire();
        boolean waits = !closed && count == 0 && (senders == 0 || !hasPartner(waiter, true));
        if (waits) {
            add(waiter);
            receivers++;
        }
        release();
        return waits;
    }

    @Override
    public @Nullable Object result(Waiter claimed) {
        Object value = claimed.take();
        return value == CLOSED ? end() : value;
    }

    @Override
    protected void withdrawn(Waiter waiter) {
        if (waiter.value != null) {
            senders--;
        } else {
            receivers--;
        }
    }

    @Override
    public void close() {
        closeWith(null);
    }

    @Override
    public void close(Throwable failure) {
        Failure watched = Failure.watched("closed channel", Objects.requireNonNull(failure, "failure"));
        if (!closeWith(watched)) {
            watched.read();
        }
    }

    /** Closes the channel, and says whether it was open. */
    boolean closeWith(@Nullable Failure outcome) {
        M.checkpoint();
        acquire();
        boolean open = !closed;
        if (open) {
            failure = outcome;
            closed = true;
        }
        release();
        if (open) {
            wakeAll(CLOSED);
        }
        return open;
    }

    /** Puts a failure after the end of a channel that was closed without one. */
    void failLate(Failure late) {
        acquire();
        failure = failure == null ? late : failure;
        release();
    }

    @Override
    public boolean isClosed() {
        M.checkpoint();
        acquire();
        boolean result = closed;
        release();
        return result;
    }

    @Override
    public boolean isDrained() {
        return isClosed() && size() == 0;
    }

    @Override
    public int size() {
        M.checkpoint();
        acquire();
        int result = count;
        release();
        return result;
    }

    @Override
    protected int available() {
        version();
        return count + Math.max(0, senders);
    }

    @Override
    public int capacity() {
        return capacity;
    }

    @Override
    public String toString() {
        return "Chan[" + count + "/" + capacity + (closed ? ", closed]" : "]");
    }

    private Placement placement() {
        return capacity == 0 ? Placement.NEXT : Placement.BATCHED;
    }

    private @Nullable Object end() {
        Failure outcome = failure;
        if (outcome != null) {
            throw outcome.rethrow();
        }
        return null;
    }

    private @Nullable Parker claimReceiver(Object value) {
        while (receivers > 0) {
            Waiter receiver = unlinkFirst(false);
            receiver.value = value;
            if (receiver.claim()) {
                return receiver.parker;
            }
        }
        return null;
    }

    @SuppressWarnings("NullAway") // The caller has seen that such a waiter is queued.
    private Waiter unlinkFirst(boolean sender) {
        Waiter waiter = first();
        while ((waiter.value != null) != sender) {
            waiter = waiter.next();
        }
        remove(waiter);
        withdrawn(waiter);
        return waiter;
    }

    /** Whether another thread waits to send, or to receive. If its wait has ended, an attempt will unlink it. */
    private boolean hasPartner(Waiter own, boolean sender) {
        for (Waiter waiter = first(); waiter != null; waiter = waiter.next()) {
            if ((waiter.value != null) == sender && waiter.parker != own.parker) {
                return true;
            }
        }
        return false;
    }

    private void put(Object value) {
        int beyond = head - (buffer.length - count);
        buffer[beyond < 0 ? head + count : beyond] = value;
        count++;
    }

    private @Nullable Object take() {
        Object value = buffer[head];
        buffer[head] = null;
        head = head + 1 == buffer.length ? 0 : head + 1;
        count--;
        return value;
    }

    private void grow() {
        @Nullable Object[] larger = new Object[(int) Math.min(capacity, 2L * count)];
        System.arraycopy(buffer, head, larger, 0, count - head);
        System.arraycopy(buffer, 0, larger, count - head, head);
        buffer = larger;
        head = 0;
    }
}
