package dev.weft.internal.sched;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * The last few failures of a scheduler's goroutines, which a deadlock report offers as its likely cause.
 *
 * <p>Invariant: only text is kept. An exception could reach a channel, and so hide the deadlock that it caused.
 */
public final class RecentFailures {
    private static final int KEPT = 4;
    private static final int MAX_FRAMES = 24;

    /** A goroutine's failure, at a time of {@link Clock}. */
    public record Note(long time, String goroutine, String exception, List<StackTraceElement> stack) {}

    private final AtomicReferenceArray<@Nullable Note> notes = new AtomicReferenceArray<>(KEPT);
    private final AtomicInteger count = new AtomicInteger();

    RecentFailures() {}

    /** Called by the goroutine that failed. Being cancelled is no failure. */
    void add(G g, Throwable thrown) {
        try {
            if (!Interruption.explains(thrown)) {
                var stack = Arrays.stream(thrown.getStackTrace()).limit(MAX_FRAMES).toList();
                var note = new Note(Clock.nanoTime(), g.label(), thrown.toString(), stack);
                notes.set(Math.floorMod(count.getAndIncrement(), KEPT), note);
            }
        } catch (Throwable t) {
            // No memory, or an exception that cannot describe itself. The failure itself still goes to its holder.
        }
    }

    /** Those from that time on, oldest first. */
    public List<Note> since(long time) {
        var recent = new ArrayList<Note>();
        for (int i = 0; i < KEPT; i++) {
            Note note = notes.get(i);
            if (note != null && note.time >= time) {
                recent.add(note);
            }
        }
        recent.sort(Comparator.comparingLong(Note::time));
        return recent;
    }
}
