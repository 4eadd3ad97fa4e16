package dev.weft.tools;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.testkit.Child;
import dev.weft.tools.weave.Bytecode;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.spi.ToolProvider;

/** The Maven recipe and the agent, on the jars of a real build. */
@Timeout(300)
class WeavingWithoutLauncherTest {
    private static final String VERSION = System.getProperty("weft.version");

    @TempDir Path directory;

    @Test
    void theMavenRecipeWeavesAProject() throws Exception {
        var checkout = Checkout.shared();
        Path project =
                Checkout.copy(
                        Checkout.PROJECT.resolve("weft-tools/src/test/resources/recipe"), directory.resolve("my app"));
        Child.command(
                        "mvn",
                        "--batch-mode",
                        "--quiet",
                        "-Dmaven.repo.local=" + repositoryWithWeft(checkout),
                        "process-classes")
                .env("JAVA25_HOME", System.getProperty("java.home"))
                .in(project)
                .timeout(Checkout.BUILD_TIME)
                .run()
                .assertSuccess();

        Path classes = project.resolve("target/classes");
        assertThat(Bytecode.checksIn(Files.readAllBytes(classes.resolve("app/App.class")), "fibonacci")).isOne();
        Child app =
                Child.java(Child.ADD_OPENS, "-cp", classes + File.pathSeparator + checkout.jar("weft-core"), "app.App");
        assertThat(app.run().assertSuccess().lines()).containsExactly("6765");
    }

    @Test
    void theAgentWeavesAModuleThatDoesNotReadWeftAndSparesCodeThatCannotSeeIt() throws Exception {
        var checkout = Checkout.shared();
        Path module = Files.writeString(directory.resolve("module-info.java"), "module app {}");
        Path source =
                Files.writeString(
                        directory.resolve("Loop.java"),
                        """
                        package app;
                        public class Loop {
                            public static void main(String[] args) {
                                long sum = 0;
                                for (long i = 0; i < 10; i++) sum += i;
                                System.out.println("sum " + sum);
                            }
                        }
                        """);
        Path classes = directory.resolve("classes");
        assertThat(
                        ToolProvider.findFirst("javac")
                                .orElseThrow()
                                .run(
                                        System.out,
                                        System.err,
                                        "-d",
                                        classes.toString(),
                                        module.toString(),
                                        source.toString()))
                .isZero();
        String agent = "-javaagent:" + checkout.jar("weft-tools");

        // The program never names Weft, so only a woven check can initialise the class that holds it.
        Child withWeft =
                Child.java(
                        agent,
                        Child.ADD_OPENS,
                        "-Xlog:class+init",
                        "-cp",
                        checkout.jar("weft-core"),
                        "-p",
                        classes,
                        "-m",
                        "app/app.Loop");
        assertThat(withWeft.run().assertSuccess().out()).contains("sum 45", "Initializing 'dev/weft/sched/Preemption'");
        assertThat(Child.java(agent, "-cp", classes, "app.Loop").run().assertSuccess().lines())
                .containsExactly("sum 45");
    }

    /** A local repository that links to the user's for everything but Weft, so that nothing is installed there. */
    private static Path repositoryWithWeft(Checkout checkout) throws IOException {
        Path repository = Files.createDirectory(checkout.root().resolveSibling("repository"));
        try (var groups = Files.newDirectoryStream(Checkout.LOCAL_REPOSITORY, group -> !group.endsWith("dev"))) {
            for (Path group : groups) {
                Files.createSymbolicLink(repository.resolve(group.getFileName()), group);
            }
        }
        for (String artifact : Set.of("weft-parent", "weft-core", "weft-tools")) {
            Path folder = Files.createDirectories(repository.resolve("dev/weft/" + artifact + "/" + VERSION));
            boolean parent = artifact.equals("weft-parent");
            Files.copy(
                    checkout.root().resolve(parent ? "" : artifact).resolve("pom.xml"),
                    folder.resolve(artifact + "-" + VERSION + ".pom"));
            if (!parent) {
                Files.copy(checkout.jar(artifact), folder.resolve(artifact + "-" + VERSION + ".jar"));
            }
        }
        return repository;
    }
}
