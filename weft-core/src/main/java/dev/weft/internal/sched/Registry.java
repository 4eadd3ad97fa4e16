package dev.weft.internal.sched;

import org.jspecify.annotations.Nullable;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Every strand of a scheduler, held strongly so that dumps and {@code close} find them.
 *
 * <p>Invariants. A slot is filled only by the M whose open chunk it is in, or under the lock for the chunk of other
 * threads, and emptied by its strand; neither needs an atomic instruction. The lock guards the list of chunks, which
 * readers walk without it: unlinking keeps a chunk's {@code next}. A sealed chunk is never filled again, so one found
 * empty can go. A slot holds a strand, or a weak reference to it during a probe.
 */
public final class Registry extends SpinLock {
    private static final VarHandle SLOT = MethodHandles.arrayElementVarHandle(Object[].class);
    private static final int CHUNK_SIZE = 60;
    private static final int MIN_SWEEP = 64;

    static final class Chunk {
        final @Nullable Object[] slots = new Object[CHUNK_SIZE];
        int used;
        volatile boolean sealed;
        volatile @Nullable Chunk next;

        boolean isSpent() {
            if (!sealed) {
                return false;
            }
            for (Object slot : slots) {
                if (slot != null) {
                    return false;
                }
            }
            return true;
        }

        /** Takes the last slot again if its strand has ended, as most do before the next starts. */
        boolean tryAdd(Strand strand) {
            int index = used > 0 && slots[used - 1] == null ? used - 1 : used;
            if (index == CHUNK_SIZE) {
                return false;
            }
            used = index + 1;
            strand.chunk = this;
            strand.slot = (byte) index;
            VarHandle.releaseFence(); // Pairs with the acquire in forEach.
            slots[index] = strand;
            return true;
        }
    }

    private final Chunk head = new Chunk();
    private final SpinLock outsideLock = new SpinLock();
    private @Nullable Chunk outside;
    private int chunks;
    private int sweepAt = MIN_SWEEP;

    Registry() {}

    void add(@Nullable M m, Strand strand) {
        if (m != null) {
            Chunk open = m.chunk;
            if (open == null || !open.tryAdd(strand)) {
                m.chunk = replace(open, strand);
            }
            return;
        }
        outsideLock.acquire();
        try {
            if (outside == null || !outside.tryAdd(strand)) {
                outside = replace(outside, strand);
            }
        } finally {
            outsideLock.release();
        }
    }

    static void remove(Strand strand) {
        Chunk chunk = strand.chunk; // A simulation that closes may be here too.
        if (chunk != null) {
            chunk.slots[strand.slot] = null; // No reader depends on seeing it soon.
            strand.chunk = null;
        }
    }

    /** Calls {@code action} for each strand that was there throughout, and perhaps for others. */
    public void forEach(Consumer<Strand> action) {
        for (Chunk chunk = head.next; chunk != null; chunk = chunk.next) {
            for (int i = 0; i < CHUNK_SIZE; i++) {
                Object slot = SLOT.getAcquire(chunk.slots, i);
                if ((slot instanceof Loosened weak ? weak.get() : slot) instanceof Strand strand) {
                    action.accept(strand);
                }
            }
        }
    }

    /** The strands, as {@link #forEach} finds them. */
    public List<Strand> snapshot() {
        var all = new ArrayList<Strand>();
        forEach(all::add);
        return all;
    }

    /** A weak reference that can take the strand's place, so that the collector can show what else reaches it. */
    public static @Nullable Loosened weaken(Strand strand) {
        Chunk chunk = strand.chunk;
        return chunk == null ? null : new Loosened(strand, chunk);
    }

    /** The stand-in for one strand. Both swaps do nothing once the strand has ended and emptied its slot. */
    public static final class Loosened extends WeakReference<Strand> {
        private final Chunk chunk;
        private final int slot;

        private Loosened(Strand strand, Chunk chunk) {
            super(strand);
            this.chunk = chunk;
            slot = strand.slot;
        }

        /** Holds the strand weakly. */
        public void install(Strand strand) {
            SLOT.compareAndSet(chunk.slots, slot, strand, this);
        }

        /** Holds the strand strongly again, or given null frees its slot. Says whether it had yet to end. */
        public boolean restore(@Nullable Strand strand) {
            return SLOT.compareAndSet(chunk.slots, slot, this, strand);
        }
    }

    void trim() {
        acquire();
        sweep();
        release();
    }

    private Chunk replace(@Nullable Chunk full, Strand strand) {
        var chunk = new Chunk();
        chunk.tryAdd(strand);
        if (full != null) {
            full.sealed = true;
        }
        acquire();
        chunk.next = head.next;
        head.next = chunk;
        if (++chunks > sweepAt) {
            sweep();
        }
        release();
        return chunk;
    }

    private void sweep() {
        Chunk kept = head;
        for (Chunk chunk = head.next; chunk != null; chunk = chunk.next) {
            if (chunk.isSpent()) {
                kept.next = chunk.next;
                chunks--;
            } else {
                kept = chunk;
            }
        }
        sweepAt = Math.max(MIN_SWEEP, 2 * chunks);
    }
}
