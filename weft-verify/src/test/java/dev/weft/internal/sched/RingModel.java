package dev.weft.internal.sched;

import dev.weft.internal.sched.Rig.Token;

import org.jetbrains.lincheck.datastructures.Operation;

import java.util.ArrayList;
import java.util.List;

/** A four-slot {@link RunQueue}, with its owner and one thief, against a list. */
public final class RingModel {
    private static final int SLOTS = 4;
    private final RunQueue ring = new RunQueue(SLOTS);

    @Operation(nonParallelGroup = "owner")
    public boolean push(int number) {
        var token = new Token(number);
        while (ring.size() < SLOTS) { // A push also fails while a thief is copying, which a list cannot say.
            if (ring.push(token)) {
                return true;
            }
        }
        return false;
    }

    @Operation(nonParallelGroup = "owner")
    public Integer pollOldest() {
        return ring.pollOldest() instanceof Token token ? token.number : null;
    }

    @Operation(nonParallelGroup = "owner")
    public Integer pollNewest() {
        return ring.pollNewest() instanceof Token token ? token.number : null;
    }

    @Operation(nonParallelGroup = "thief")
    public String stealHalf() {
        var batch = new Work[SLOTS / 2];
        var numbers = new ArrayList<Integer>();
        for (int i = 0, count = ring.stealHalf(batch); i < count; i++) {
            numbers.add(((Token) batch[i]).number);
        }
        return numbers.toString();
    }

    public static final class Sequential {
        private final List<Integer> list = new ArrayList<>();

        public boolean push(int number) {
            return list.size() < SLOTS && list.add(number);
        }

        public Integer pollOldest() {
            return list.isEmpty() ? null : list.removeFirst();
        }

        public Integer pollNewest() {
            return list.isEmpty() ? null : list.removeLast();
        }

        public String stealHalf() {
            List<Integer> half = list.subList(0, (list.size() + 1) / 2);
            String numbers = half.toString();
            half.clear();
            return numbers;
        }
    }
}
