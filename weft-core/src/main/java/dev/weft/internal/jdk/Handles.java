package dev.weft.internal.jdk;

import static java.lang.invoke.MethodType.methodType;

import org.jspecify.annotations.Nullable;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.VarHandle;
import java.util.concurrent.Executor;

/** Finds the JDK's internals for {@link Jdk}, checks what Weft assumes about them, and words the problem if not. */
@SuppressWarnings("NullAway.Init") // The handles are null exactly when there is a problem, which Jdk tests first.
final class Handles {
    @Nullable String problem;
    @Nullable Throwable cause;

    MethodHandle newThread;
    MethodHandle start;
    MethodHandle carrier;
    MethodHandle yieldCarrier;
    MethodHandle pin;
    MethodHandle unpin;
    MethodHandle inherit;
    MethodHandle stockScheduler;
    MethodHandle newContainer;
    MethodHandle registerContainer;
    MethodHandle stackProbe;
    MethodHandle readInt;
    VarHandle stack;
    VarHandle chunk;
    VarHandle chunkWords;
    VarHandle state;
    VarHandle continuation;
    VarHandle executor;
    VarHandle name;
    VarHandle loader;
    VarHandle handler;
    VarHandle locals;
    VarHandle inheritable;
    VarHandle scopes;
    int noInheritance;
    int started;
    int parked;
    int unparked;
    int yielded;
    int unblocked;
    int timedParking;
    int timedWaiting;

    Handles() {
        Module self = Handles.class.getModule();
        if (!Thread.class.getModule().isOpen("java.lang", self)) {
            problem =
                    "Weft needs access to the JDK's virtual threads. Start the JVM with: --add-opens java.base/java.lang="
                            + (self.isNamed() ? self.getName() : "ALL-UNNAMED");
            return;
        }
        try {
            Lookup lang = MethodHandles.privateLookupIn(Thread.class, MethodHandles.lookup());
            Class<?> virtual = lang.findClass("java.lang.VirtualThread");
            findVirtualThread(virtual);
            findThread(lang);
            findContainers(lang, virtual, self);
            findStacks(virtual);
            stackProbe = Generated.stackProbe();
        } catch (VirtualMachineError e) {
            throw e;
        } catch (Throwable t) {
            cause = t;
            problem =
                    "Weft cannot run on this JVM ("
                            + System.getProperty("java.vm.name")
                            + " "
                            + Runtime.version()
                            + "): its virtual threads differ from those of JDK 25 ("
                            + t
                            + "). Use a HotSpot JDK 25.";
        }
    }

    private void findVirtualThread(Class<?> virtual) throws ReflectiveOperationException {
        Lookup lookup = MethodHandles.privateLookupIn(virtual, MethodHandles.lookup());
        var parameters = methodType(void.class, Executor.class, String.class, int.class, Runnable.class);
        newThread = lookup.findConstructor(virtual, parameters).asType(parameters.changeReturnType(Thread.class));
        stockScheduler = lookup.findStatic(virtual, "defaultScheduler", methodType(Executor.class));
        state = lookup.findVarHandle(virtual, "state", int.class);
        continuation = lookup.findVarHandle(virtual, "runContinuation", Runnable.class);
        executor = lookup.findVarHandle(virtual, "scheduler", Executor.class);
        started = constant(virtual, "STARTED");
        parked = constant(virtual, "PARKED");
        unparked = constant(virtual, "UNPARKED");
        yielded = constant(virtual, "YIELDED");
        unblocked = constant(virtual, "UNBLOCKED");
        timedParking = constant(virtual, "TIMED_PARKING");
        timedWaiting = constant(virtual, "TIMED_WAITING");
    }

    private void findThread(Lookup lang) throws ReflectiveOperationException {
        Class<?> map = lang.findClass("java.lang.ThreadLocal$ThreadLocalMap");
        carrier = lang.findStatic(Thread.class, "currentCarrierThread", methodType(Thread.class));
        yieldCarrier = lang.findStatic(Thread.class, "yield0", methodType(void.class));
        inherit =
                lang.findStatic(ThreadLocal.class, "createInheritedMap", methodType(map, map))
                        .asType(methodType(Object.class, Object.class));
        name = lang.findVarHandle(Thread.class, "name", String.class);
        loader = lang.findVarHandle(Thread.class, "contextClassLoader", ClassLoader.class);
        handler = lang.findVarHandle(Thread.class, "uncaughtExceptionHandler", Thread.UncaughtExceptionHandler.class);
        locals = lang.findVarHandle(Thread.class, "threadLocals", map);
        inheritable = lang.findVarHandle(Thread.class, "inheritableThreadLocals", map);
        scopes = lang.findVarHandle(Thread.class, "headStackableScopes", vmClass("StackableScope"));
        noInheritance = constant(Thread.class, "NO_INHERIT_THREAD_LOCALS");
    }

    private void findContainers(Lookup lang, Class<?> virtual, Module self) throws Throwable {
        var export = Module.class.getDeclaredMethod("implAddExports", String.class, Module.class);
        export.setAccessible(true);
        export.invoke(Thread.class.getModule(), "jdk.internal.vm", self);

        Lookup own = MethodHandles.lookup();
        Class<?> container = vmClass("ThreadContainer");
        Class<?> continuations = vmClass("Continuation");
        start =
                lang.findVirtual(virtual, "start", methodType(void.class, container))
                        .asType(methodType(void.class, Thread.class, Object.class));
        registerContainer =
                own.findStatic(vmClass("ThreadContainers"), "registerContainer", methodType(Object.class, container));
        newContainer = Generated.containerConstructor(container);
        pin = own.findStatic(continuations, "pin", methodType(void.class));
        unpin = own.findStatic(continuations, "unpin", methodType(void.class));
        if (!(boolean) vmClass("ContinuationSupport").getMethod("isSupported").invoke(null)) {
            throw new UnsupportedOperationException("the VM has no continuations");
        }
    }

    private void findStacks(Class<?> virtual) throws ReflectiveOperationException {
        Class<?> continuations = vmClass("Continuation");
        Class<?> chunks = vmClass("StackChunk");
        Class<?> unsafe = Class.forName("jdk.internal.misc.Unsafe");
        open(chunks);
        open(unsafe);
        Lookup own = MethodHandles.lookup();
        stack = MethodHandles.privateLookupIn(virtual, own).findVarHandle(virtual, "cont", continuations);
        chunk = MethodHandles.privateLookupIn(continuations, own).findVarHandle(continuations, "tail", chunks);
        chunkWords = MethodHandles.privateLookupIn(chunks, own).findVarHandle(chunks, "size", int.class);
        readInt =
                own.findVirtual(unsafe, "getInt", methodType(int.class, Object.class, long.class))
                        .bindTo(unsafe.getMethod("getUnsafe").invoke(null));
    }

    /** Opens the package of a class of the JDK to Weft. */
    static void open(Class<?> type) throws ReflectiveOperationException {
        var open = Module.class.getDeclaredMethod("implAddOpens", String.class, Module.class);
        open.setAccessible(true);
        open.invoke(type.getModule(), type.getPackageName(), Handles.class.getModule());
    }

    static Class<?> vmClass(String simpleName) throws ClassNotFoundException {
        return Class.forName("jdk.internal.vm." + simpleName, false, null);
    }

    private static int constant(Class<?> owner, String name) throws ReflectiveOperationException {
        var field = owner.getDeclaredField(name);
        field.setAccessible(true);
        return field.getInt(null);
    }
}
