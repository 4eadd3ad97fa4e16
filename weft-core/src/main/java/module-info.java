/** Go's goroutine runtime for Java. Needs {@code --add-opens java.base/java.lang=dev.weft}. */
@SuppressWarnings("module") // The module that a package is exported to is built later.
module dev.weft {
    requires static org.jspecify;
    requires java.management;
    requires jdk.jfr;

    exports dev.weft;
    exports dev.weft.chan;
    exports dev.weft.chan.impl to
            dev.weft.nats;
    exports dev.weft.net;
    exports dev.weft.sched;
    exports dev.weft.sync;
    exports dev.weft.time;
    exports dev.weft.internal.sched to
            dev.weft.test;
}
