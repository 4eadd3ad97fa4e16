package dev.weft.internal.jdk;

import org.jspecify.annotations.Nullable;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.concurrent.locks.LockSupport;

/**
 * Virtual threads at {@code synchronized}. The JDK wakes these from a thread of its own, at a moment of its own, so a
 * simulation has to look for itself. Nothing else loads this class. {@link Jdk#require()} must have returned.
 */
public final class Monitors {
    private static final VarHandle STATE;
    private static final int BLOCKED;
    private static final int UNBLOCKED;
    private static final Method SNAPSHOT;
    private static final Field LOCKS;
    private static final Method LOCK_OBJECT;
    private static final Field BLOCKER;
    private static final Method BLOCKER_OBJECT;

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
            LOCKS = snapshot.getDeclaredField("locks");
            LOCK_OBJECT = method(LOCKS.getType().componentType(), "lockObject");
            BLOCKER = snapshot.getDeclaredField("blocker");
            BLOCKER_OBJECT = method(BLOCKER.getType(), "obj");
            LOCKS.setAccessible(true);
            BLOCKER.setAccessible(true);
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

    /**
     * Adds to {@code entered} the objects whose monitors the thread's frames have entered, and returns the one that it
     * is blocked at or waits on, if the JVM says.
     */
    public static @Nullable Object inspect(Thread thread, Collection<Object> entered) {
        try {
            Object snapshot = SNAPSHOT.invoke(null, thread);
            if (snapshot == null) {
                return null;
            }
            for (Object lock : (Object[]) LOCKS.get(snapshot)) {
                Object object = LOCK_OBJECT.invoke(lock);
                if (object != null) { // Otherwise the JIT has found that no other thread can see it.
                    entered.add(object);
                }
            }
            Object blocker = BLOCKER.get(snapshot);
            return blocker == null || LockSupport.getBlocker(thread) != null ? null : BLOCKER_OBJECT.invoke(blocker);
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
