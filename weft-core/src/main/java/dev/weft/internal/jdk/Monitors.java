package dev.weft.internal.jdk;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Method;

/**
 * Virtual threads at {@code synchronized}. The JDK wakes these from a thread of its own, at a moment of its own, so a
 * simulation has to look for itself. Nothing else loads this class. {@link Jdk#require()} must have returned.
 */
public final class Monitors {
    private static final VarHandle STATE;
    private static final int BLOCKED;
    private static final int UNBLOCKED;
    private static final Method SNAPSHOT;
    private static final Method OWNS_MONITORS;

    static {
        try {
            Class<?> virtual = Class.forName("java.lang.VirtualThread");
            var lookup = MethodHandles.privateLookupIn(virtual, MethodHandles.lookup());
            STATE = lookup.findVarHandle(virtual, "state", int.class);
            BLOCKED = (int) lookup.findStaticVarHandle(virtual, "BLOCKED", int.class).get();
            UNBLOCKED = (int) lookup.findStaticVarHandle(virtual, "UNBLOCKED", int.class).get();
            method(Module.class, "implAddOpens", String.class, Module.class)
                    .invoke(Thread.class.getModule(), "jdk.internal.vm", Monitors.class.getModule());
            Class<?> snapshot = Class.forName("jdk.internal.vm.ThreadSnapshot");
            SNAPSHOT = method(snapshot, "of", Thread.class);
            OWNS_MONITORS = method(snapshot, "ownsMonitors");
        } catch (ReflectiveOperationException e) {
            throw unsupported(e);
        }
    }

    private Monitors() {}

    /** Whether the thread is unmounted on its way into a monitor, whether or not the JDK has woken it yet. */
    public static boolean isEntering(Thread thread) {
        int state = (int) STATE.getVolatile(thread); // The same accesses as VirtualThread.unblock.
        return state == BLOCKED || state == UNBLOCKED;
    }

    /** Lets the thread's continuation run. If the monitor is still taken, the JVM blocks the thread again. */
    public static void unblock(Thread thread) {
        boolean _ = STATE.compareAndSet(thread, BLOCKED, UNBLOCKED);
    }

    /** Whether any frame of the thread has entered a monitor. */
    public static boolean holdsAny(Thread thread) {
        try {
            Object snapshot = SNAPSHOT.invoke(null, thread);
            return snapshot != null && (boolean) OWNS_MONITORS.invoke(snapshot);
        } catch (ReflectiveOperationException e) {
            throw unsupported(e);
        }
    }

    private static Method method(Class<?> owner, String name, Class<?>... parameters) throws NoSuchMethodException {
        Method method = owner.getDeclaredMethod(name, parameters);
        method.setAccessible(true);
        return method;
    }

    private static IllegalStateException unsupported(ReflectiveOperationException cause) {
        return new IllegalStateException("This JVM's virtual threads differ from those of JDK 25", cause);
    }
}
