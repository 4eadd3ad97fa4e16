package dev.weft.tools.weave;

import java.lang.classfile.ClassModel;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Opcode;
import java.lang.classfile.attribute.CodeAttribute;
import java.lang.classfile.instruction.InvokeInstruction;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Decides where a method needs preemption checks.
 *
 * <p>Code runs for long in two ways: it loops, or its calls fan out into a tree. Loops get a check on each back-edge. A
 * tree needs methods that make two or more calls, and those get an entry check. A method with one call needs none, even
 * if it recurses: a chain of such calls is no longer than the stack is deep.
 */
final class CheckSites {
    /** The start of the method, ahead of any jump to its first instruction. */
    static final int BEFORE_ALL_LABELS = -1;

    private static final int CHECK_BYTES = 3;

    /** HotSpot's MaxInlineSize and FreqInlineSize: it inlines no longer method at a warm and at a hot call. */
    private static final List<Integer> INLINING_LIMITS = List.of(35, 325);

    /** HotSpot's HugeMethodLimit, past which it only interprets a method, and the reach of a short jump. */
    private static final List<Integer> HARD_LIMITS = List.of(8000, (int) Short.MAX_VALUE);

    private CheckSites() {}

    /** Returns the positions, as in {@link Flow}, of the instructions that get a check before them. */
    static Set<Integer> of(ClassModel owner, MethodModel method, CodeAttribute code) {
        // A goroutine cannot yield inside a class initialiser.
        if (method.methodName().equalsString("<clinit>")) {
            return Set.of();
        }
        Flow flow = Flow.of(code);
        if (flow.instructions().stream().anyMatch(Calls::isCheck)) {
            return Set.of();
        }

        var sites = new HashSet<Integer>();
        List<Loop> loops = Loop.allIn(flow);
        loops.stream().filter(loop -> !loop.isTightAndCounted()).forEach(loop -> sites.addAll(loop.backEdges()));

        int[] calls =
                IntStream.range(0, flow.instructions().size()).filter(i -> Calls.mayRecurse(flow.at(i))).toArray();
        if (calls.length >= 2
                && (!crosses(INLINING_LIMITS, code.codeLength() + CHECK_BYTES * sites.size(), 1)
                        || callsItself(owner, method, flow))) {
            sites.add(entry(flow, loops, calls[0], calls[calls.length - 1]));
        }
        return crosses(HARD_LIMITS, code.codeLength(), sites.size()) || code.codeLength() > Short.MAX_VALUE
                ? Set.of()
                : sites;
    }

    /**
     * Returns the latest place outside all loops that every path to a call passes. Base cases and fast paths that
     * return before it, which are half of all calls in a binary recursion, pay nothing.
     */
    private static int entry(Flow flow, List<Loop> loops, int firstCall, int lastCall) {
        int end = Math.max(lastCall, loops.stream().mapToInt(Loop::tail).max().orElse(0));
        List<Flow.Edge> edges = Stream.concat(flow.jumps().stream(), flow.catches().stream()).toList();
        for (int position = firstCall; position >= 0; position--) {
            int site = position;
            // A frame names an object under construction by the label of its "new": nothing may come between them.
            if (flow.at(site).opcode() != Opcode.NEW
                    && loops.stream().noneMatch(loop -> loop.contains(site))
                    && edges.stream().noneMatch(edge -> edge.from() < site && site < edge.to() && edge.to() <= end)) {
                return site;
            }
        }
        return BEFORE_ALL_LABELS;
    }

    private static boolean crosses(List<Integer> limits, int length, int checks) {
        return limits.stream().anyMatch(limit -> length <= limit && limit < length + CHECK_BYTES * checks);
    }

    private static boolean callsItself(ClassModel owner, MethodModel method, Flow flow) {
        return flow.instructions().stream()
                .anyMatch(instruction ->
                        instruction instanceof InvokeInstruction call
                                && call.name().equalsString(method.methodName().stringValue())
                                && call.type().equalsString(method.methodType().stringValue())
                                && call.owner().name().equalsString(owner.thisClass().asInternalName()));
    }
}
