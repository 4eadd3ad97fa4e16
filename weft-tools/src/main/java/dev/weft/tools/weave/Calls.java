package dev.weft.tools.weave;

import java.lang.classfile.Instruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.util.Set;

/** What the weaver knows about a call from its name alone. */
final class Calls {
    /** Final classes of the JDK that reach other code only through an argument. */
    private static final Set<String> CLOSED_CLASSES =
            Set.of(
                    "java/lang/Boolean",
                    "java/lang/Byte",
                    "java/lang/Character",
                    "java/lang/Double",
                    "java/lang/Float",
                    "java/lang/Integer",
                    "java/lang/Long",
                    "java/lang/Math",
                    "java/lang/Short",
                    "java/lang/StrictMath",
                    "java/lang/String",
                    "java/lang/StringBuilder");

    /** Their methods that the JIT turns into a few instructions. */
    private static final Set<String> INTRINSICS =
            Set.of(
                    "abs",
                    "bitCount",
                    "charAt",
                    "doubleToRawLongBits",
                    "floatToRawIntBits",
                    "fma",
                    "intBitsToFloat",
                    "length",
                    "longBitsToDouble",
                    "max",
                    "min",
                    "numberOfLeadingZeros",
                    "numberOfTrailingZeros",
                    "reverseBytes",
                    "rotateLeft",
                    "rotateRight",
                    "sqrt",
                    "toUnsignedInt",
                    "toUnsignedLong");

    private Calls() {}

    static boolean isCheck(Instruction instruction) {
        return instruction instanceof InvokeInstruction call
                && call.owner().name().equalsString(Weaver.PREEMPTION)
                && call.name().equalsString(Weaver.CHECK);
    }

    /** Whether this is a call, other than one that costs no more than arithmetic. */
    static boolean takesTime(Instruction instruction) {
        return instruction instanceof InvokeInstruction call
                ? !(CLOSED_CLASSES.contains(call.owner().asInternalName())
                        && INTRINSICS.contains(call.name().stringValue()))
                : instruction instanceof InvokeDynamicInstruction;
    }

    /** Whether this is a call that can lead back into the program's own code. */
    static boolean mayRecurse(Instruction instruction) {
        if (instruction instanceof InvokeInstruction call) {
            String owner = call.owner().asInternalName();
            if (CLOSED_CLASSES.contains(owner)) {
                return call.typeSymbol().parameterList().stream()
                        .anyMatch(type -> !type.isPrimitive() && !type.descriptorString().equals("Ljava/lang/String;"));
            }
            return !(owner.equals("java/lang/Object") && call.name().equalsString("<init>"));
        }
        return instruction instanceof InvokeDynamicInstruction;
    }
}
