package dev.weft.tools.weave;

import org.jspecify.annotations.Nullable;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;

/** {@code -javaagent:weft-tools.jar}: weaves each class as it loads, if its loader can see Weft. */
public final class Agent implements ClassFileTransformer {
    private final Instrumentation instrumentation;

    private Agent(Instrumentation instrumentation) {
        this.instrumentation = instrumentation;
    }

    /** Called by the JVM. The agent takes no options. */
    public static void premain(@Nullable String options, Instrumentation instrumentation) {
        instrumentation.addTransformer(new Agent(instrumentation));
    }

    @Override
    public byte @Nullable [] transform(
            Module module,
            @Nullable ClassLoader loader,
            @Nullable String name,
            @Nullable Class<?> redefined,
            @Nullable ProtectionDomain domain,
            byte[] classFile) {
        if (loader == null || name == null || isJdk(module) || Weaver.isExempt(name)) {
            return null;
        }
        Module weft;
        try {
            weft = Class.forName(Weaver.PREEMPTION.replace('/', '.'), false, loader).getModule();
        } catch (ClassNotFoundException | LinkageError isolated) {
            return null;
        }
        byte[] woven = Weaver.weaveOrKeep(name, classFile);
        if (Arrays.equals(woven, classFile)) {
            return null;
        }
        if (!module.canRead(weft)) {
            instrumentation.redefineModule(module, Set.of(weft), Map.of(), Map.of(), Set.of(), Map.of());
        }
        return woven;
    }

    /** Some of the JDK's modules are in the application class loader. */
    private static boolean isJdk(Module module) {
        return module.isNamed() && (module.getName().startsWith("java.") || module.getName().startsWith("jdk."));
    }
}
