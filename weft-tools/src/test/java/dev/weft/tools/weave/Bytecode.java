package dev.weft.tools.weave;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.Instruction;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;

/** Looks into class files for the tests. */
public final class Bytecode {
    private Bytecode() {}

    public static byte[] of(Class<?> type) throws IOException {
        try (var in = type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
            return in.readAllBytes();
        }
    }

    public static Path locationOf(Class<?> type) throws URISyntaxException {
        return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    }

    public static long checksIn(byte[] classFile, String method) {
        return instructions(classFile, method).stream().filter(Calls::isCheck).count();
    }

    static List<Instruction> instructions(byte[] classFile, String method) {
        return Flow.of(
                        ClassFile.of().parse(classFile).methods().stream()
                                .filter(candidate -> candidate.methodName().equalsString(method))
                                .findFirst()
                                .orElseThrow()
                                .code()
                                .orElseThrow())
                .instructions();
    }

    /** Defines the class in a loader of its own and links it, which makes the JVM verify it. */
    static Class<?> define(byte[] classFile) {
        Class<?> type =
                new ClassLoader(Bytecode.class.getClassLoader()) {
                    Class<?> define() {
                        return defineClass(null, classFile, 0, classFile.length);
                    }
                }.define();
        link(type);
        return type;
    }

    /** HotSpot links a class before it lists its constructors, and does not initialise it. */
    static void link(Class<?> type) {
        var _ = type.getDeclaredConstructors();
    }
}
