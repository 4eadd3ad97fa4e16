package dev.weft.tools;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.testkit.Child;
import dev.weft.tools.weave.Bytecode;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** {@code weft run}, through the real launcher. */
@Timeout(300)
class RunCommandTest {
    @TempDir Path directory;

    @Test
    void mainIsAGoroutineThatGetsItsArgumentsUntouchedAndSetsTheStatus() throws Exception {
        write(
                "Args.java",
                """
                \uFEFFvoid main(String[] args) {\r
                    IO.println(Thread.currentThread().isVirtual() + " " + Boolean.getBoolean("weft.launcher"));\r
                    IO.println(Thread.currentThread().getContextClassLoader() == getClass().getClassLoader());\r
                    IO.println(List.of(args));\r
                    System.exit(7);\r
                }\r
                """);
        Child.Result result = run("Args.java", "--", "--help", "--no-weave", "@Args.java", "a b", "", "*").run();
        assertThat(result.lines())
                .containsExactly("true true", "true", "[--, --help, --no-weave, @Args.java, a b, , *]");
        assertThat(result.status()).isEqualTo(7);
    }

    @Test
    void siblingsAndResourcesAreFoundAndAChangedSiblingIsCompiledAgain() throws Exception {
        write("module-info.java", "module app {}");
        write("app/note.txt", "note");
        write("app/Plugin.java", "package app; class Plugin {}");
        write("app/Unused.java", "not Java at all");
        write("util/Name.java", "package util; public class Name { public static final String TEXT = \"warp\"; }");
        write(
                "app/Start.java",
                """
                package app;
                public class NotNamedAfterTheFile {
                    public static void main(String... args) throws Exception {
                        var note = NotNamedAfterTheFile.class.getResourceAsStream("note.txt").readAllBytes();
                        IO.println(util.Name.TEXT + " " + new String(note) + " " + Class.forName("app.Plugin").getName());
                    }
                }
                """);
        assertThat(run("app/Start.java").run().assertSuccess().lines()).containsExactly("warp note app.Plugin");
        write("util/Name.java", "package util; public class Name { public static final String TEXT = \"weft\"; }");
        assertThat(run("app/Start.java").run().assertSuccess().lines()).containsExactly("weft note app.Plugin");
    }

    @Test
    void aSecondStartDoesNotLoadTheCompilerAndJvmOptionsApply() throws Exception {
        write("Hello.java", "void main() {}");
        String compiler = "com.sun.tools.javac.main.JavaCompiler";
        assertThat(run("Hello.java").env("JDK_JAVA_OPTIONS", "-verbose:class").run().assertSuccess().out())
                .contains(compiler);
        assertThat(run("Hello.java").env("JDK_JAVA_OPTIONS", "-verbose:class").run().assertSuccess().out())
                .doesNotContain(compiler);
    }

    @Test
    void aLibraryOnTheClassPathFindsItsServices() throws Exception {
        Files.copy(
                Bytecode.locationOf(org.h2.Driver.class),
                Files.createDirectory(directory.resolve("my lib")).resolve("h2.jar"));
        write(
                "Query.java",
                """
                void main() throws Exception {
                    var rows = java.sql.DriverManager.getConnection("jdbc:h2:mem:").createStatement().executeQuery("select 6 * 7");
                    rows.next();
                    IO.println(rows.getInt(1));
                }
                """);
        assertThat(run("--class-path", "my lib/*", "Query.java").run().assertSuccess().lines()).containsExactly("42");
    }

    @Test
    void theProgramIsWovenUnlessAskedNotTo() throws Exception {
        write("Loop.java", "void main() { for (long i = 0; i < 3; i++) {} }");
        // The JVM logs each class that another resolves, and the source never names this one.
        String log = "-Xlog:class+resolve=debug";
        String check = "Loop dev.weft.sched.Preemption";
        assertThat(run("Loop.java").env("JDK_JAVA_OPTIONS", log).run().assertSuccess().lines())
                .anyMatch(line -> line.contains(check));
        assertThat(run("--no-weave", "Loop.java").env("JDK_JAVA_OPTIONS", log).run().assertSuccess().lines())
                .noneMatch(line -> line.contains(check));
    }

    @Test
    void aFailureShowsOnlyTheProgramsOwnFrames() throws Exception {
        write("Fails.java", "void main() throws Exception {\n throw new IOException(\"no luck\");\n}");
        assertThat(failure("Fails.java").lines().map(String::strip))
                .containsExactly(
                        "Exception in the main goroutine: java.io.IOException: no luck", "at Fails.main(Fails.java:2)");
    }

    @Test
    void mistakesGetAShortMessage() throws Exception {
        write("Typo.java", "void main() {\n int x = \"\";\n}");
        write("NoMain.java", "class NoMain { private static void main() {} }");
        write("Empty.java", "");
        Files.write(directory.resolve("Latin.java"), new byte[] {'/', '/', (byte) 0xE9, '\n'});

        assertThat(failure("Typo.java")).contains("does not compile", "Typo.java:2").doesNotContain("\tat ");
        assertThat(failure("NoMain.java")).contains("has no main method").hasLineCount(1);
        assertThat(failure("Empty.java")).contains("has no code").hasLineCount(1);
        assertThat(failure("Latin.java")).contains("is not UTF-8").hasLineCount(1);
        assertThat(failure("Absent.java")).contains("Absent.java does not exist").hasLineCount(1);
        assertThat(failure(".")).contains("is not a Java source file").hasLineCount(1);
        assertThat(failure("--class-path", "absent.jar", "Typo.java")).contains("absent.jar").hasLineCount(1);
        assertThat(run().run().status()).isEqualTo(2);
        Child.Result typo = run("--no-waeve", "Typo.java").run();
        assertThat(typo.status()).isEqualTo(2);
        assertThat(typo.err()).contains("--no-waeve");
    }

    private String failure(Object... arguments) throws Exception {
        Child.Result result = run(arguments).run();
        assertThat(result.status()).as(result.err()).isOne();
        assertThat(result.out()).isEmpty();
        return result.err();
    }

    private Child run(Object... arguments) throws Exception {
        return Checkout.shared().weft("run").args(arguments).in(directory);
    }

    private void write(String name, String text) throws IOException {
        Files.createDirectories(directory.resolve(name).getParent());
        Files.writeString(directory.resolve(name), text);
    }
}
