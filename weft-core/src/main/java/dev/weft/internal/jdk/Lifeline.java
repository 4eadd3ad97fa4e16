package dev.weft.internal.jdk;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.concurrent.locks.LockSupport;

/**
 * A hold on an object that the collector does not count, yet honours: once nothing else reaches the object, weak
 * references to it are cleared, but it is kept and can be pulled back.
 *
 * <p>It is the JDK's {@code FinalReference} with a queue of its own, so no finalizer is involved and it works with
 * {@code --finalization=disabled}. A lifeline that is dropped has no further effect.
 */
public final class Lifeline<T> {
    private static final MethodHandle NEW;
    private static final MethodHandle REFERENT;

    static {
        Jdk.require();
        try {
            Handles.open(Reference.class);
            var lookup = MethodHandles.privateLookupIn(Reference.class, MethodHandles.lookup());
            NEW =
                    lookup.findConstructor(
                            lookup.findClass("java.lang.ref.FinalReference"),
                            methodType(void.class, Object.class, ReferenceQueue.class));
            REFERENT = lookup.findVirtual(Reference.class, "getFromInactiveFinalReference", methodType(Object.class));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("The JDK's references differ from those of JDK 25", e);
        }
    }

    private final Reference<?> reference;

    /** Whether it works for a parked thread. ZGC and Shenandoah count whatever a stack reaches as strongly held. */
    public static boolean worksForThreads() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream()
                .noneMatch(collector -> collector.getName().matches("(ZGC|Shenandoah).*"));
    }

    /** Holds {@code object}. Many lifelines may share a queue, which nobody should poll. */
    public Lifeline(T object, ReferenceQueue<Object> queue) {
        try {
            reference = (Reference<?>) NEW.invoke(object, queue);
        } catch (Throwable t) {
            throw Jdk.unchecked(t);
        }
    }

    /** The object. Call this only after a collection has cleared a weak reference to it. */
    @SuppressWarnings({"deprecation", "unchecked"}) // isEnqueued is exact for a reference with a queue.
    public T pull() {
        while (!reference.isEnqueued()) {
            LockSupport.parkNanos(100_000); // The referent may be read only once the collector has let go of it.
        }
        try {
            return (T) REFERENT.invoke(reference);
        } catch (Throwable t) {
            throw Jdk.unchecked(t);
        }
    }
}
