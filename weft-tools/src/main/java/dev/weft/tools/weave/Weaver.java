package dev.weft.tools.weave;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeModel;
import java.lang.classfile.Instruction;
import java.lang.classfile.MethodModel;
import java.lang.classfile.attribute.CodeAttribute;
import java.lang.classfile.attribute.StackMapTableAttribute;
import java.lang.classfile.instruction.LineNumber;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.nio.ByteBuffer;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Adds calls of {@code Preemption.check()} to a class file, where {@link CheckSites} says.
 *
 * <p>The call takes and leaves nothing on the operand stack and adds no branch, so a method's stack map frames stay
 * true and only move. Weaving therefore never loads or looks up another class.
 */
public final class Weaver {
    static final String PREEMPTION = "dev/weft/sched/Preemption";
    static final String CHECK = "check";

    private static final List<String> JDK_PREFIXES = List.of("java/", "jdk/internal/", "sun/");
    private static final String WEFT_PREFIX = "dev/weft/";
    private static final Set<String> WEFT_PACKAGES =
            Set.of("chan", "internal", "micrometer", "nats", "net", "sched", "sync", "test", "time", "tools");

    // Widening a jump would add a branch, and so need a new frame.
    private static final ClassFile CLASS_FILE =
            ClassFile.of(ClassFile.StackMapsOption.DROP_STACK_MAPS, ClassFile.ShortJumpsOption.FAIL_ON_SHORT_JUMPS);

    private Weaver() {}

    /**
     * Returns the woven class, or the same array if it needs no check, is woven already, or is the JDK's or Weft's.
     *
     * @throws IllegalArgumentException if the bytes cannot be woven
     */
    public static byte[] weave(byte[] classFile) {
        ClassModel original = CLASS_FILE.parse(classFile);
        if (isExempt(original.thisClass().asInternalName())) {
            return classFile;
        }
        var sites = new IdentityHashMap<MethodModel, Set<Integer>>();
        for (MethodModel method : original.methods()) {
            Set<Integer> found = code(method).map(code -> CheckSites.of(original, method, code)).orElse(Set.of());
            if (!found.isEmpty()) {
                sites.put(method, found);
            }
        }
        if (sites.isEmpty()) {
            return classFile;
        }
        byte[] woven =
                CLASS_FILE.transformClass(
                        original,
                        (type, member) -> {
                            Set<Integer> found = sites.get(member);
                            if (found != null && member instanceof MethodModel method) {
                                type.transformMethod(
                                        method,
                                        (builder, part) -> {
                                            if (part instanceof CodeModel code) {
                                                builder.withCode(out -> copyWithChecks(code, found, out));
                                            } else {
                                                builder.with(part);
                                            }
                                        });
                            } else {
                                type.with(member);
                            }
                        });
        restoreFrameSizes(original, woven);
        return woven;
    }

    /** As {@link #weave}, but a class that cannot be woven is named on standard error and returned as it is. */
    public static byte[] weaveOrKeep(String name, byte[] classFile) {
        try {
            return weave(classFile);
        } catch (RuntimeException failure) {
            System.err.println("weft: " + name + " is left unwoven: " + failure);
            return classFile;
        }
    }

    static boolean isExempt(String internalName) {
        if (internalName.startsWith(WEFT_PREFIX)) {
            int end = internalName.indexOf('/', WEFT_PREFIX.length());
            return end < 0 || WEFT_PACKAGES.contains(internalName.substring(WEFT_PREFIX.length(), end));
        }
        return JDK_PREFIXES.stream().anyMatch(internalName::startsWith);
    }

    private static void copyWithChecks(CodeModel code, Set<Integer> sites, CodeBuilder out) {
        code.findAttribute(Attributes.stackMapTable())
                .ifPresent(frames -> out.with(StackMapTableAttribute.of(frames.entries())));
        if (sites.contains(CheckSites.BEFORE_ALL_LABELS)) {
            code.elementStream().filter(LineNumber.class::isInstance).findFirst().ifPresent(out::with);
            emitCheck(out);
        }
        int index = 0;
        for (CodeElement element : code) {
            if (element instanceof Instruction) {
                if (sites.contains(index)) {
                    emitCheck(out);
                }
                index++;
            }
            out.with(element);
        }
    }

    private static void emitCheck(CodeBuilder out) {
        out.invokestatic(ClassDesc.ofInternalName(PREEMPTION), CHECK, ConstantDescs.MTD_void);
    }

    /**
     * Puts back each method's {@code max_stack} and {@code max_locals}. The class-file API recounts them from reachable
     * instructions and has no way to set them, but the kept frames and debug tables may describe more: dead code, or a
     * variable that is never stored.
     */
    private static void restoreFrameSizes(ClassModel original, byte[] woven) {
        List<MethodModel> methods = CLASS_FILE.parse(woven.clone()).methods();
        var text = new String(woven, ISO_8859_1);
        int position = 0;
        for (int i = 0; i < methods.size(); i++) {
            if (code(methods.get(i)).isPresent()) {
                CodeAttribute before = code(original.methods().get(i)).orElseThrow();
                CodeAttribute after = code(methods.get(i)).orElseThrow();
                byte[] body =
                        ByteBuffer.allocate(8 + after.codeLength())
                                .putChar((char) after.maxStack())
                                .putChar((char) after.maxLocals())
                                .putInt(after.codeLength())
                                .put(after.codeArray())
                                .array();
                position = text.indexOf(new String(body, ISO_8859_1), position);
                ByteBuffer.wrap(woven, position, 4)
                        .putChar((char) before.maxStack())
                        .putChar((char) before.maxLocals());
                position += body.length;
            }
        }
    }

    private static Optional<CodeAttribute> code(MethodModel method) {
        return method.findAttribute(Attributes.code());
    }
}
