package dev.weft.tools;

import dev.weft.testkit.Child;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** A fresh copy of the project in a path with spaces, with an empty cache. Building is slow, so tests share one. */
record Checkout(Path root, Path cache, List<Child.Result> firstRuns) {
    static final Path PROJECT = Path.of(System.getProperty("weft.root"));
    static final Path LOCAL_REPOSITORY = Path.of(System.getProperty("weft.localRepository"));
    static final Duration BUILD_TIME = Duration.ofMinutes(4);

    private static Checkout shared;

    /** The shared copy, first built by two launchers that started together. */
    static synchronized Checkout shared() throws Exception {
        if (shared == null) {
            Path home = Files.createTempDirectory("weft checkout");
            Runtime.getRuntime().addShutdownHook(new Thread(() -> delete(home)));
            var fresh = new Checkout(copy(PROJECT, home.resolve("the project")), home.resolve("the cache"), List.of());
            try (var first = fresh.weft("--version").start();
                    var second = fresh.weft("--version").start()) {
                shared =
                        new Checkout(
                                fresh.root,
                                fresh.cache,
                                List.of(first.await().assertSuccess(), second.await().assertSuccess()));
            }
        }
        return shared;
    }

    Child weft(Object... arguments) {
        return through(root.resolve("weft")).args(arguments);
    }

    Child through(Path launcher) {
        return Child.command(launcher)
                .env("WEFT_CACHE", cache)
                .env("WEFT_JAVA_HOME", System.getProperty("java.home"))
                .env(
                        "MAVEN_OPTS",
                        System.getenv().getOrDefault("MAVEN_OPTS", "") + " -Dmaven.repo.local=" + LOCAL_REPOSITORY)
                .timeout(BUILD_TIME);
    }

    /** The jar that the launcher built for an artifact. */
    Path jar(String artifact) throws IOException {
        try (var files = Files.walk(cache.resolve("builds"))) {
            return files.filter(file -> file.getFileName().toString().matches(artifact + "-.*\\.jar"))
                    .findFirst()
                    .orElseThrow();
        }
    }

    /** Copies sources, without build output. */
    static Path copy(Path from, Path to) throws IOException {
        Files.walkFileTree(
                from,
                new SimpleFileVisitor<>() {
                    @Override
                    public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes)
                            throws IOException {
                        if (!directory.equals(from)
                                && Set.of("target", ".git").contains(directory.getFileName().toString())) {
                            return FileVisitResult.SKIP_SUBTREE;
                        }
                        Files.createDirectories(to.resolve(from.relativize(directory)));
                        return FileVisitResult.CONTINUE;
                    }

                    @Override
                    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
                        Files.copy(file, to.resolve(from.relativize(file)), StandardCopyOption.COPY_ATTRIBUTES);
                        return FileVisitResult.CONTINUE;
                    }
                });
        return to;
    }

    private static void delete(Path directory) {
        try (var files = Files.walk(directory)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
