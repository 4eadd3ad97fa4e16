package dev.weft.internal.jdk;

import java.lang.invoke.MethodHandle;
import java.lang.ref.SoftReference;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.runtime.ObjectMethods;

/**
 * The soft references that the JDK keeps to the last record whose {@code equals}, {@code hashCode} or {@code toString}
 * it linked. They would keep a whole program's static fields reachable for many minutes.
 */
public final class RecordCaches {
    private RecordCaches() {}

    /** Empties them, as the collector may at any time. */
    public static void clear() {
        try {
            Handles.open(ObjectMethods.class);
            Handles.open(MethodHandle.class);
            Field cache = MethodHandle.class.getDeclaredField("asTypeSoftCache");
            cache.setAccessible(true);
            for (Field field : ObjectMethods.class.getDeclaredFields()) {
                if (field.getType() == MethodHandle.class && Modifier.isStatic(field.getModifiers())) {
                    field.setAccessible(true);
                    if (cache.get(field.get(null)) instanceof SoftReference<?> reference) {
                        reference.clear();
                    }
                }
            }
        } catch (ReflectiveOperationException e) {
            // This JDK has other caches. The proof stays sound, and may come later.
        }
    }
}
