package dev.weft.tools.weave;

import java.lang.classfile.Instruction;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.IncrementInstruction;
import java.lang.classfile.instruction.LoadInstruction;
import java.lang.classfile.instruction.StoreInstruction;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;

/** The instructions from the target of backward jumps, {@code head}, to the last jump to it, {@code tail}. */
record Loop(Flow flow, int head, int tail) {
    private static final Set<Opcode> ORDER_TESTS =
            Set.of(
                    Opcode.IF_ICMPLT,
                    Opcode.IF_ICMPLE,
                    Opcode.IF_ICMPGT,
                    Opcode.IF_ICMPGE,
                    Opcode.IFLT,
                    Opcode.IFLE,
                    Opcode.IFGT,
                    Opcode.IFGE);

    static List<Loop> allIn(Flow flow) {
        var tails = new TreeMap<Integer, Integer>();
        flow.jumps().stream()
                .filter(Flow.Edge::isBackward)
                .forEach(jump -> tails.merge(jump.to(), jump.from(), Math::max));
        return tails.entrySet().stream().map(loop -> new Loop(flow, loop.getKey(), loop.getValue())).toList();
    }

    boolean contains(int position) {
        return head <= position && position <= tail;
    }

    /** The jumps that start another round. */
    List<Integer> backEdges() {
        return flow.jumps().stream()
                .filter(jump -> jump.isBackward() && jump.to() == head)
                .map(Flow.Edge::from)
                .toList();
    }

    /**
     * Whether this is an innermost loop with no calls that steps an {@code int} towards a limit. Such a loop ends by
     * itself, and is the kind that the JIT unrolls and vectorises, which a volatile read would prevent.
     */
    boolean isTightAndCounted() {
        List<Flow.Edge> jumps = flow.jumps().stream().filter(jump -> contains(jump.from())).toList();
        if (jumps.stream().anyMatch(jump -> jump.isBackward() && jump.from() != tail)
                || body().stream().anyMatch(Calls::takesTime)) {
            return false;
        }
        // javac tests at the head, "i < limit"; a do-while loop and other compilers test at the tail.
        Flow.Edge first = jumps.getFirst();
        boolean testsAtHead = isOrderTest(first.from()) && !contains(first.to()) && loadsCounter(head, jumps);
        boolean testsAtTail =
                isOrderTest(tail)
                        && (loadsCounter(tail - 1, jumps)
                                || loadsCounter(tail - 2, jumps)
                                || loadsCounter(tail - 3, jumps));
        return testsAtHead || testsAtTail;
    }

    private boolean isOrderTest(int position) {
        return ORDER_TESTS.contains(flow.at(position).opcode());
    }

    /** Whether this loads a variable that the loop changes in just one place: by a constant, on every round. */
    private boolean loadsCounter(int position, List<Flow.Edge> jumps) {
        if (!contains(position) || !(flow.at(position) instanceof LoadInstruction load)) {
            return false;
        }
        int steps = 0;
        for (int i = head; i <= tail; i++) {
            if (flow.at(i) instanceof StoreInstruction store && store.slot() == load.slot()) {
                return false;
            }
            if (flow.at(i) instanceof IncrementInstruction step && step.slot() == load.slot()) {
                if (step.constant() == 0 || canSkip(i, jumps) || canSkip(i, flow.catches())) {
                    return false;
                }
                steps++;
            }
        }
        return steps == 1;
    }

    private boolean canSkip(int position, List<Flow.Edge> edges) {
        return edges.stream().anyMatch(edge -> edge.from() < position && position < edge.to() && edge.to() <= tail);
    }

    private List<Instruction> body() {
        return flow.instructions().subList(head, tail + 1);
    }
}
