package dev.weft.testkit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** A local Maven repository that links to the user's for everything but Weft, so that nothing is installed there. */
public final class PrivateRepository implements AutoCloseable {
    private static final Path PROJECT = Path.of(System.getProperty("weft.root"));
    private static final String VERSION = System.getProperty("weft.version");

    private final Path root;

    /** Makes one in an existing, empty directory, with Weft's parent POM in it. */
    public PrivateRepository(Path root) throws IOException {
        this.root = root;
        Path users = Path.of(System.getProperty("weft.localRepository"));
        try (var groups = Files.newDirectoryStream(users, group -> !group.endsWith("dev"))) {
            for (Path group : groups) {
                Files.createSymbolicLink(root.resolve(group.getFileName()), group);
            }
        }
        put("weft-parent", PROJECT.resolve("pom.xml"), ".pom");
    }

    /** Installs one of Weft's modules. */
    public void install(String module, Path jar) throws IOException {
        put(module, PROJECT.resolve(module).resolve("pom.xml"), ".pom");
        put(module, jar, ".jar");
    }

    /** Maven on this repository, in the directory of a project, with this JDK among its toolchains. */
    public Child maven(Path project) {
        return Child.command("mvn", "--batch-mode", "--quiet", "-Dmaven.repo.local=" + root)
                .env("JAVA25_HOME", System.getProperty("java.home"))
                .env("MAVEN_OPTS", System.getenv().getOrDefault("MAVEN_OPTS", "") + " -XX:TieredStopAtLevel=1")
                .in(project)
                .timeout(Duration.ofMinutes(4));
    }

    /** Removes the links, so that deleting the directory stays inside it. */
    @Override
    public void close() throws IOException {
        try (var links = Files.newDirectoryStream(root, Files::isSymbolicLink)) {
            for (Path link : links) {
                Files.delete(link);
            }
        }
    }

    private void put(String module, Path file, String extension) throws IOException {
        Path folder = Files.createDirectories(root.resolve("dev/weft/" + module + "/" + VERSION));
        Files.copy(file, folder.resolve(module + "-" + VERSION + extension));
    }
}
