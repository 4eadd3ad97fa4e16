package dev.weft.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.testkit.Child;
import dev.weft.testkit.PrivateRepository;

import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.io.File;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Builds a separate Maven project, outside the checkout, against the installed jars, and runs it in each way. */
class ConsumerTest {
    private static Path app;
    private static Path libraries;

    @BeforeAll
    @Timeout(300)
    static void build(@TempDir Path directory) throws Exception {
        Path project = directory.resolve("my app");
        Path sources = Artifacts.PROJECT.resolve("packaging-tests/src/test/resources/consumer");
        Child.command("cp", "-R", sources, project).run().assertSuccess();
        try (var repository = new PrivateRepository(Files.createDirectory(directory.resolve("repository")))) {
            for (String module : List.of("weft-core", "weft-nats")) {
                repository.install(module, Artifacts.jar(module, ""));
            }
            repository
                    .maven(project)
                    .env("JAVA_HOME", System.getProperty("java.home"))
                    .args("package")
                    .run()
                    .assertSuccess();
        }
        app = project.resolve("target/app-1.jar");
        libraries = project.resolve("target/lib");
    }

    @Test
    void onTheClassPath() throws Exception {
        assertPrints(
                Child.java(Child.ADD_OPENS, "-cp", app + File.pathSeparator + libraries + "/*", "app.App"),
                "8 letters in module null");
    }

    @Test
    void onTheModulePath() throws Exception {
        assertPrints(asModule("--add-opens=java.base/java.lang=dev.weft"), "8 letters in module dev.weft.nats");
    }

    @Test
    void asAJarWithAddOpensInItsManifestAndNoFlag() throws Exception {
        assertPrints(Child.java("-jar", app), "8 letters in module null");
    }

    @Test
    void onTheModulePathTheMissingFlagNamesTheModule() throws Exception {
        Child.Result result = asModule(Child.ADD_OPENS).run();
        assertThat(result.status()).isOne();
        assertThat(result.err().lines().findFirst().orElseThrow()).endsWith("--add-opens java.base/java.lang=dev.weft");
    }

    @Test
    void theCoreNeedsOnlyTheJdk() {
        var core = ModuleFinder.of(Artifacts.jar("weft-core", "")).find("dev.weft").orElseThrow().descriptor();
        assertThat(core.requires())
                .filteredOn(required -> required.modifiers().stream().noneMatch(each -> each.name().equals("STATIC")))
                .allMatch(required -> ModuleFinder.ofSystem().find(required.name()).isPresent());
        assertThat(core.exports())
                .filteredOn(export -> !export.isQualified())
                .noneMatch(export -> export.source().matches(".*\\.(internal|impl)\\b.*"));
    }

    @ParameterizedTest
    @CsvSource({"weft-core, dev.weft, dev/weft/Weft", "weft-nats, dev.weft.nats, dev/weft/nats/WorkQueue"})
    void aPublishedModuleHasADescriptorSourcesAndJavadoc(String module, String name, String type) throws Exception {
        var descriptor = ModuleFinder.of(Artifacts.jar(module, "")).find(name).orElseThrow().descriptor();
        assertThat(descriptor.isAutomatic()).isFalse();
        assertThat(descriptor.rawVersion()).contains(Artifacts.VERSION);
        assertThat(entries(Artifacts.jar(module, "-sources"))).contains(type + ".java", "module-info.java");
        assertThat(entries(Artifacts.jar(module, "-javadoc"))).anyMatch(entry -> entry.endsWith(type + ".html"));
    }

    private static Child asModule(String flag) {
        return Child.java(flag, "-p", app + File.pathSeparator + libraries, "-m", "app/app.App");
    }

    private static void assertPrints(Child child, String line) throws Exception {
        Child.Result result = child.run().assertSuccess();
        assertThat(result.lines()).containsExactly(line);
        assertThat(result.err()).doesNotContain("WARNING", "Exception");
    }

    private static List<String> entries(Path jar) throws Exception {
        try (var zip = new ZipFile(jar.toFile())) {
            return zip.stream().map(ZipEntry::getName).toList();
        }
    }
}
