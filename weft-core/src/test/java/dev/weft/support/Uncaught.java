package dev.weft.support;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;

/** Collects what reaches the default uncaught-exception handler. Earlier tests' failures may arrive too. */
public final class Uncaught implements AutoCloseable {
    public record Report(String thread, Throwable thrown) {}

    private final Thread.UncaughtExceptionHandler before = Thread.getDefaultUncaughtExceptionHandler();
    private final List<Report> reports = new CopyOnWriteArrayList<>();

    public Uncaught() {
        Thread.setDefaultUncaughtExceptionHandler((thread, e) -> reports.add(new Report(thread.getName(), e)));
    }

    public List<Throwable> thrown() {
        return reports.stream().map(Report::thrown).toList();
    }

    public Report await(Predicate<Throwable> wanted) {
        Rig.until(() -> thrown().stream().anyMatch(wanted));
        return reports.stream().filter(r -> wanted.test(r.thrown)).findFirst().orElseThrow();
    }

    /** Collects garbage until the failure of a dropped holder is reported. */
    public Report awaitDropped(Throwable wanted) {
        Rig.until(() -> {
            System.gc();
            return thrown().contains(wanted);
        });
        return await(wanted::equals);
    }

    @Override
    public void close() {
        Thread.setDefaultUncaughtExceptionHandler(before);
    }
}
