package dev.weft.tools.weave;

import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeModel;
import java.lang.classfile.Instruction;
import java.lang.classfile.Label;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.DiscontinuedInstruction.JsrInstruction;
import java.lang.classfile.instruction.LabelTarget;
import java.lang.classfile.instruction.LookupSwitchInstruction;
import java.lang.classfile.instruction.SwitchCase;
import java.lang.classfile.instruction.TableSwitchInstruction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * A method's instructions and the ways between them other than falling through. Positions are indexes in the list.
 *
 * @param jumps branches and switch cases, in the order of their sources
 * @param catches from the start of each try block to its handler
 */
record Flow(List<Instruction> instructions, List<Edge> jumps, List<Edge> catches) {
    record Edge(int from, int to) {
        boolean isBackward() {
            return to <= from;
        }
    }

    static Flow of(CodeModel code) {
        var instructions = new ArrayList<Instruction>();
        var positions = new HashMap<Label, Integer>();
        for (CodeElement element : code) {
            if (element instanceof Instruction instruction) {
                instructions.add(instruction);
            } else if (element instanceof LabelTarget target) {
                positions.put(target.label(), instructions.size());
            }
        }
        var jumps = new ArrayList<Edge>();
        for (int from = 0; from < instructions.size(); from++) {
            for (Label target : targets(instructions.get(from))) {
                jumps.add(new Edge(from, position(positions, target)));
            }
        }
        List<Edge> catches =
                code.exceptionHandlers().stream()
                        .map(block ->
                                new Edge(position(positions, block.tryStart()), position(positions, block.handler())))
                        .toList();
        return new Flow(instructions, jumps, catches);
    }

    Instruction at(int position) {
        return instructions.get(position);
    }

    private static int position(Map<Label, Integer> positions, Label label) {
        return Objects.requireNonNull(positions.get(label), "a jump into the middle of an instruction");
    }

    private static List<Label> targets(Instruction instruction) {
        return switch (instruction) {
            case BranchInstruction branch -> List.of(branch.target());
            case JsrInstruction subroutine -> List.of(subroutine.target());
            case TableSwitchInstruction table -> targets(table.defaultTarget(), table.cases());
            case LookupSwitchInstruction lookup -> targets(lookup.defaultTarget(), lookup.cases());
            default -> List.of();
        };
    }

    private static List<Label> targets(Label otherwise, List<SwitchCase> cases) {
        return Stream.concat(Stream.of(otherwise), cases.stream().map(SwitchCase::target)).distinct().toList();
    }
}
