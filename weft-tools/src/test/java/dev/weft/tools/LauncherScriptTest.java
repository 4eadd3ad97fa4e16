package dev.weft.tools;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.testkit.Child;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The shell script: finding a JDK, building, and being called from elsewhere. */
@Timeout(300)
class LauncherScriptTest {
    @TempDir Path directory;

    @Test
    void twoFirstRunsAtOnceBothWorkAndLeaveTheCheckoutAlone() throws Exception {
        var checkout = Checkout.shared();
        assertThat(checkout.firstRuns())
                .hasSize(2)
                .allSatisfy(run ->
                        assertThat(run.lines())
                                .containsExactly(
                                        "Weft "
                                                + System.getProperty("weft.version")
                                                + " on Java "
                                                + Runtime.version()));
        assertThat(checkout.firstRuns()).anySatisfy(run -> assertThat(run.err()).contains("building Weft"));
        assertThat(checkout.root().resolve("weft-core/target")).doesNotExist();
        assertThat(checkout.cache().resolve("builds").toFile().list()).hasSize(1);
    }

    @Test
    void worksThroughRelativeSymlinksWithoutBuildingAgain() throws Exception {
        var checkout = Checkout.shared();
        Files.createSymbolicLink(directory.resolve("inner link"), checkout.root().resolve("weft"));
        Path link = Files.createSymbolicLink(directory.resolve("outer link"), Path.of("inner link"));
        Path work = Files.createDirectory(directory.resolve("my work"));
        Files.writeString(
                work.resolve("Hello.java"),
                "void main() { IO.println(Path.of(\"\").toAbsolutePath().getFileName()); }");

        Child.Result result = checkout.through(link).args("run", "Hello.java").in(work).run().assertSuccess();
        assertThat(result.out()).isEqualTo("my work\n");
        assertThat(result.err()).doesNotContain("building");
    }

    @Test
    void changedSourcesAreBuiltAgainAndAFailedBuildIsExplained() throws Exception {
        var checkout = Checkout.shared();
        Path root = Checkout.copy(checkout.root(), directory.resolve("edited"));
        Files.writeString(
                root.resolve("weft-core/src/main/java/dev/weft/Broken.java"), "package dev.weft; class Broken {");

        Child.Result result = new Checkout(root, checkout.cache(), List.of()).weft("--version").run();
        assertThat(result.status()).isOne();
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).contains("Broken.java", "building Weft failed");
        assertThat(checkout.cache().resolve("builds").toFile().list()).hasSize(1);
    }

    @Test
    void aWrongJdkIsExplained() throws Exception {
        Child.Result result = Checkout.shared().weft("--version").env("WEFT_JAVA_HOME", directory).run();
        assertThat(result.status()).isOne();
        assertThat(result.err()).contains("not a JDK 25").hasLineCount(1);
    }

    @Test
    void aJdk25IsFoundThroughJavaHome() throws Exception {
        Path home = Files.createSymbolicLink(directory.resolve("my jdk"), Path.of(System.getProperty("java.home")));
        Child.Result result =
                Checkout.shared()
                        .weft("--version")
                        .env("WEFT_JAVA_HOME", "")
                        .env("JAVA25_HOME", directory)
                        .env("JAVA_HOME", home)
                        .run();
        assertThat(result.assertSuccess().out()).contains("on Java 25");
    }
}
