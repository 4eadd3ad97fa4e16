package dev.weft.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.testkit.Child;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.FieldModel;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;

/** On a JVM that cannot run Weft, the first call says what to do, and so does every later one. */
class UnfitJvmTest {
    @Test
    void withoutTheFlag() throws Exception {
        assertEveryCallSays(
                Child.java("-cp", System.getProperty("java.class.path"), Entrance.class.getName()),
                "Start the JVM with: --add-opens java.base/java.lang=ALL-UNNAMED");
    }

    /** The JDK's own code has this constant inlined, so only Weft misses the field. */
    @Test
    void onAJdkWhoseVirtualThreadsDiffer(@TempDir Path patch) throws Exception {
        ClassFile files = ClassFile.of();
        byte[] changed =
                files.transformClass(
                        files.parse(Path.of(URI.create("jrt:/java.base/java/lang/VirtualThread.class"))),
                        ClassTransform.dropping(member ->
                                member instanceof FieldModel field && field.fieldName().equalsString("UNBLOCKED")));
        Files.write(Files.createDirectories(patch.resolve("java/lang")).resolve("VirtualThread.class"), changed);
        assertEveryCallSays(
                Child.jvm(Entrance.class, "--patch-module=java.base=" + patch), "UNBLOCKED). Use a HotSpot JDK 25.");
    }

    @Test
    void onAVmWithoutContinuations() throws Exception {
        assertEveryCallSays(
                Child.jvm(Entrance.class, "-XX:+UnlockExperimentalVMOptions", "-XX:-VMContinuations"),
                "no continuations). Use a HotSpot JDK 25.");
    }

    private static void assertEveryCallSays(Child child, String advice) throws Exception {
        Child.Result result = child.run().assertSuccess();
        assertThat(result.lines())
                .hasSize(3 * Entrance.values().length)
                .filteredOn(
                        line -> !line.contains(": java.lang.IllegalStateException: Weft ") || !line.endsWith(advice))
                .isEmpty();
        assertThat(result.err()).doesNotContain("Exception", "Error");
    }
}
