package dev.weft.internal.jdk;

import java.util.stream.Stream;

/** The JVM's threads, virtual ones included, which no public method lists. */
public final class AllThreads {
    private AllThreads() {}

    /** The threads that a thread dump would show. */
    public static Stream<Thread> stream() {
        Jdk.require();
        try {
            return within(Handles.vmClass("ThreadContainers").getMethod("root").invoke(null));
        } catch (ReflectiveOperationException e) {
            throw differs(e);
        }
    }

    private static Stream<Thread> within(Object container) {
        try {
            Class<?> type = Handles.vmClass("ThreadContainer");
            var threads = (Stream<?>) type.getMethod("threads").invoke(container);
            var children = (Stream<?>) type.getMethod("children").invoke(container);
            return Stream.concat(threads.map(Thread.class::cast), children.flatMap(AllThreads::within));
        } catch (ReflectiveOperationException e) {
            throw differs(e);
        }
    }

    private static IllegalStateException differs(ReflectiveOperationException cause) {
        return new IllegalStateException("The JDK's thread containers differ from those of JDK 25", cause);
    }
}
