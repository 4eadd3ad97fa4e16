package dev.weft.tools.launch;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Reads and writes class paths in the syntax of the {@code java} command. */
final class ClassPath {
    private ClassPath() {}

    /** Returns absolute entries, with {@code dir/*} expanded. Unlike {@code java}, refuses one that is missing. */
    static List<Path> parse(List<String> paths) throws IOException {
        var entries = new ArrayList<Path>();
        for (String path : paths) {
            for (String entry : path.split(File.pathSeparator, -1)) {
                boolean allJars = entry.equals("*") || entry.endsWith(File.separator + "*");
                Path location = Path.of(allJars ? entry.substring(0, entry.length() - 1) : entry);
                if (!Files.exists(location)) {
                    throw new LaunchException(entry + " is on the class path but does not exist.");
                }
                entries.addAll(allJars ? jarsIn(location.toRealPath()) : List.of(location.toRealPath()));
            }
        }
        return entries;
    }

    /** The class path of this JVM: Weft and its tools. */
    static List<Path> ofLauncher() {
        return List.of(System.getProperty("java.class.path").split(File.pathSeparator)).stream().map(Path::of).toList();
    }

    static String join(List<Path> entries) {
        return entries.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));
    }

    private static List<Path> jarsIn(Path directory) throws IOException {
        try (var files = Files.list(directory)) {
            return files.filter(file -> file.toString().toLowerCase(Locale.ROOT).endsWith(".jar")).sorted().toList();
        }
    }
}
