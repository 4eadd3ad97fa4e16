package dev.weft.tools.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * Keeps compiled programs on disk, so that a second start does not load the compiler.
 *
 * <p>An index file, named after the program's path, lists what its last compilation read. A jar is named after the
 * contents of all of that, so a stale jar is simply never asked for. Files appear by atomic rename, and launchers
 * therefore need no lock.
 */
final class CompileCache {
    private static final Duration KEEP_UNUSED = Duration.ofDays(30);

    private final Path directory;
    private final List<Path> classPath;
    private final boolean preview = System.getenv().getOrDefault("JDK_JAVA_OPTIONS", "").contains("--enable-preview");

    CompileCache(List<Path> classPath) {
        this.directory =
                Path.of(System.getProperty("weft.cache", System.getProperty("user.home") + "/.cache/weft"), "programs");
        this.classPath = List.copyOf(classPath);
    }

    Compiled compile(Path source) throws IOException {
        String settings =
                String.join("\0", source.toString(), Runtime.version().toString(), "" + preview, classPathStamp());
        Path index = directory.resolve(digest(settings) + ".index");
        Optional<Compiled> cached = find(index, settings);
        if (cached.isPresent()) {
            return cached.get();
        }

        SourceCompiler.Output output = SourceCompiler.compile(source, classPath, preview);
        Path jar = jarFor(settings, output.sources());
        var lines =
                new ArrayList<>(
                        List.of(output.sourceRoot().toUri().toString(), String.join(" ", output.mainCandidates())));
        output.sources().keySet().forEach(file -> lines.add(file.toUri().toString()));
        Files.createDirectories(directory);
        removeUnused();
        publish(jar, out -> writeJar(output.classes(), out));
        publish(index, out -> out.write(String.join("\n", lines).getBytes(UTF_8)));
        return new Compiled(jar, output.sourceRoot(), output.mainCandidates());
    }

    private Optional<Compiled> find(Path index, String settings) {
        try {
            List<String> lines = Files.readAllLines(index);
            var sources = new TreeMap<Path, String>();
            for (String line : lines.subList(2, lines.size())) {
                Path file = Path.of(URI.create(line));
                sources.put(file, SourceFiles.read(file));
            }
            Path jar = jarFor(settings, sources);
            // Marks both as used, and fails if there is no such jar.
            FileTime now = FileTime.from(Instant.now());
            Files.setLastModifiedTime(jar, now);
            Files.setLastModifiedTime(index, now);
            return Optional.of(new Compiled(jar, Path.of(URI.create(lines.get(0))), List.of(lines.get(1).split(" "))));
        } catch (IOException | IllegalArgumentException miss) {
            return Optional.empty();
        }
    }

    private Path jarFor(String settings, SortedMap<Path, String> sources) throws IOException {
        var inputs = new StringBuilder(settings);
        sources.forEach((file, text) -> inputs.append('\0').append(file).append('\0').append(text));
        // A new file in a package can change what a name in an unchanged file means.
        for (Path folder : sources.keySet().stream().map(file -> file.resolveSibling("")).distinct().toList()) {
            try (var files = Files.list(folder)) {
                files.map(Path::toString)
                        .filter(name -> name.endsWith(".java"))
                        .sorted()
                        .forEach(name -> inputs.append('\0').append(name));
            }
        }
        return directory.resolve(digest(inputs.toString()) + ".jar");
    }

    /** Libraries can be large, so their sizes and times stand for their contents. */
    private String classPathStamp() throws IOException {
        var stamp = new StringBuilder();
        for (Path entry : classPath) {
            stamp.append(entry).append('\0');
            var files = new TreeMap<Path, String>();
            Files.walkFileTree(
                    entry,
                    new SimpleFileVisitor<>() {
                        @Override
                        public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                            if (file.equals(entry) || file.toString().endsWith(".class")) {
                                files.put(file, attributes.size() + " " + attributes.lastModifiedTime());
                            }
                            return FileVisitResult.CONTINUE;
                        }

                        @Override
                        public FileVisitResult visitFileFailed(Path file, IOException unreadable) {
                            return FileVisitResult.CONTINUE;
                        }
                    });
            stamp.append(files);
        }
        return stamp.toString();
    }

    private void removeUnused() throws IOException {
        long oldest = Instant.now().minus(KEEP_UNUSED).toEpochMilli();
        try (var files = Files.newDirectoryStream(directory)) {
            for (Path file : files) {
                // File.lastModified gives 0 for a file that another launcher has just removed or renamed.
                if (file.toFile().lastModified() < oldest) {
                    Files.deleteIfExists(file);
                }
            }
        }
    }

    private interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    private void publish(Path file, Content content) throws IOException {
        Path partial = Files.createTempFile(directory, "partial", "");
        try (OutputStream out = Files.newOutputStream(partial)) {
            content.writeTo(out);
        }
        Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
    }

    private static void writeJar(Map<String, byte[]> classes, OutputStream out) throws IOException {
        try (var jar = new ZipOutputStream(out)) {
            for (var entry : classes.entrySet()) {
                jar.putNextEntry(new ZipEntry(entry.getKey().replace('.', '/') + ".class"));
                jar.write(entry.getValue());
            }
        }
    }

    private static String digest(String text) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("Every JDK has SHA-256", e);
        }
    }
}
