package dev.weft.tools.launch;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** A program's entry point, chosen as {@code java} does: static or instance, with or without arguments. */
final class MainMethod {
    private static final MethodType WITH_ARGUMENTS = MethodType.methodType(void.class, String[].class);
    private static final MethodType WITHOUT_ARGUMENTS = MethodType.methodType(void.class);

    /** Takes the arguments, and makes the instance if one is needed. */
    private final MethodHandle entry;

    private MainMethod(MethodHandle entry) {
        this.entry = entry;
    }

    /** Returns the main method of the first of {@code classNames} that has one. */
    static MainMethod find(ClassLoader loader, List<String> classNames, Path source) {
        try {
            for (String name : classNames) {
                var lookup = MethodHandles.privateLookupIn(loader.loadClass(name), MethodHandles.lookup());
                Optional<MethodHandle> entry =
                        find(lookup, WITH_ARGUMENTS)
                                .or(() ->
                                        find(lookup, WITHOUT_ARGUMENTS)
                                                .map(main -> MethodHandles.dropArguments(main, 0, String[].class)));
                if (entry.isPresent()) {
                    return new MainMethod(entry.get().asFixedArity());
                }
            }
        } catch (ReflectiveOperationException | LinkageError failure) {
            throw new LaunchException("cannot load " + source + ": " + failure);
        }
        throw new LaunchException(source + " has no main method. Add void main() to its first class.");
    }

    private static Optional<MethodHandle> find(MethodHandles.Lookup lookup, MethodType type) {
        Class<?> owner = lookup.lookupClass();
        if (declaresPrivateMain(owner, type)) {
            return Optional.empty();
        }
        try {
            return Optional.of(lookup.findStatic(owner, "main", type));
        } catch (NoSuchMethodException | IllegalAccessException notStatic) {
            try {
                MethodHandle main = lookup.findVirtual(owner, "main", type);
                return Optional.of(MethodHandles.foldArguments(main, constructor(lookup)));
            } catch (NoSuchMethodException | IllegalAccessException absent) {
                return Optional.empty();
            }
        }
    }

    private static boolean declaresPrivateMain(Class<?> owner, MethodType type) {
        try {
            return Modifier.isPrivate(owner.getDeclaredMethod("main", type.parameterArray()).getModifiers());
        } catch (NoSuchMethodException absent) {
            return false;
        }
    }

    private static MethodHandle constructor(MethodHandles.Lookup lookup) {
        Class<?> owner = lookup.lookupClass();
        try {
            return lookup.findConstructor(owner, WITHOUT_ARGUMENTS);
        } catch (NoSuchMethodException | IllegalAccessException absent) {
            throw new LaunchException(
                    owner.getName()
                            + " has an instance main method but no constructor without"
                            + " parameters. Add one, or make main static.");
        }
    }

    /** Calls the program. What it throws loses the launcher's own frames from its stack trace. */
    void invoke(String[] arguments) throws Throwable {
        try {
            entry.invokeExact(arguments);
        } catch (Throwable failure) {
            failure.setStackTrace(
                    Arrays.stream(failure.getStackTrace())
                            .takeWhile(frame -> !frame.getClassName().equals(MainMethod.class.getName()))
                            .toArray(StackTraceElement[]::new));
            throw failure;
        }
    }
}
