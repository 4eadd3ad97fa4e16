package dev.weft.packaging;

import java.nio.file.Path;

/** The jars of the build under test. */
final class Artifacts {
    static final Path PROJECT = Path.of(System.getProperty("weft.root"));
    static final String VERSION = System.getProperty("weft.version");

    private Artifacts() {}

    static Path jar(String module, String suffix) {
        return PROJECT.resolve(module + "/target/" + module + "-" + VERSION + suffix + ".jar");
    }
}
