package dev.weft.tools;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.testkit.Child;
import dev.weft.testkit.PrivateRepository;
import dev.weft.tools.weave.Bytecode;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;

/** The Maven recipe and the agent, on the jars of a real build. */
@Timeout(300)
class WeavingWithoutLauncherTest {
    @TempDir Path directory;

    @Test
    void theMavenRecipeWeavesAProject() throws Exception {
        var checkout = Checkout.shared();
        Path project =
                Checkout.copy(
                        Checkout.PROJECT.resolve("weft-tools/src/test/resources/recipe"), directory.resolve("my app"));
        try (var repository = new PrivateRepository(Files.createDirectory(directory.resolve("repository")))) {
            for (String module : List.of("weft-core", "weft-tools")) {
                repository.install(module, checkout.jar(module));
            }
            repository.maven(project).args("process-classes").run().assertSuccess();
        }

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
}
