package dev.weft.bench.harness;

import dev.weft.bench.Row;

import java.util.List;
import java.util.Locale;

/**
 * A column of the table.
 *
 * @param name a kind, or a kind and a label, such as {@code weft:traced}
 * @param jvmOptions what its JVM gets beyond the defaults
 */
record Contestant(String name, Kind kind, List<String> jvmOptions) {
    enum Kind {
        WEFT,
        /** Weft, with the workloads and H2 woven. */
        WOVEN,
        GO,
        THREADS,
        KOTLIN
    }

    /** Reads a name, and takes from {@code NAME=OPTION} settings the options that are its own. */
    static Contestant of(String name, List<String> settings) {
        for (Kind kind : Kind.values()) {
            if (name.matches(kind.name().toLowerCase(Locale.ROOT) + "(:[\\w.-]+)?")) {
                List<String> options =
                        settings.stream()
                                .filter(setting -> kind != Kind.GO && setting.startsWith(name + "="))
                                .map(setting -> setting.substring(name.length() + 1))
                                .toList();
                return new Contestant(name, kind, options);
            }
        }
        throw new IllegalArgumentException(
                "no contestant '" + name + "'; there are weft, woven, go, threads and kotlin");
    }

    boolean isWoven(Row row) {
        return kind == Kind.WOVEN || (kind == Kind.WEFT && row == Row.HOGS_WOVEN);
    }
}
