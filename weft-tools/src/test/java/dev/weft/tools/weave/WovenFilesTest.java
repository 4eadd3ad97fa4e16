package dev.weft.tools.weave;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import static java.lang.constant.ConstantDescs.CD_int;

import dev.weft.fixtures.Shapes;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.attribute.ModuleAttribute;
import java.lang.constant.ClassDesc;
import java.lang.constant.ModuleDesc;
import java.lang.module.ModuleDescriptor;
import java.net.URL;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** Jars and directories, read through the weaving class loader and woven in place. */
class WovenFilesTest {
    @TempDir Path directory;

    @Test
    void loaderKeepsWhatAJarSays() throws Exception {
        Path jar =
                jar(
                        Map.of(
                                "META-INF/MANIFEST.MF",
                                        bytes(
                                                "Manifest-Version: 1.0\nMulti-Release: true\nImplementation-Version: 4.2\n"),
                                "lib/Versioned.class", classWithField("base"),
                                "META-INF/versions/21/lib/Versioned.class", classWithField("newer"),
                                "lib/note.txt", bytes("hello")));
        try (var loader = loaderFor(jar)) {
            Class<?> type = loader.loadClass("lib.Versioned");
            assertThat(type.getDeclaredFields()[0].getName()).isEqualTo("newer");
            assertThat(type.getPackage().getImplementationVersion()).isEqualTo("4.2");
            assertThat(Bytecode.locationOf(type)).isEqualTo(jar);
            assertThat(type.getResourceAsStream("note.txt")).hasContent("hello");
        }
    }

    @Test
    void loaderGivesADirectoryAsTheCodeSource() throws Exception {
        Path root = directory.resolve("my classes");
        Files.write(Files.createDirectories(root.resolve("lib")).resolve("Versioned.class"), classWithField("base"));
        try (var loader = loaderFor(root)) {
            assertThat(Bytecode.locationOf(loader.loadClass("lib.Versioned"))).isEqualTo(root);
        }
    }

    @Test
    void aJarIsWovenInPlaceOnceAndItsModuleReadsWeft() throws Exception {
        byte[] module =
                ClassFile.of()
                        .buildModule(
                                ModuleAttribute.of(
                                        ModuleDesc.of("lib"),
                                        builder -> builder.requires(ModuleDesc.of("java.base"), 0, null)));
        Path jar =
                jar(
                        Map.of(
                                "a/Shapes.class",
                                Bytecode.of(Shapes.class),
                                "module-info.class",
                                module,
                                "note.txt",
                                bytes("hello")));

        assertThat(FileWeaver.weave(jar)).isEqualTo(2);
        try (var zip = new ZipFile(jar.toFile())) {
            assertThat(Bytecode.checksIn(read(zip, "a/Shapes.class"), "spins")).isOne();
            assertThat(read(zip, "note.txt")).isEqualTo(bytes("hello"));
            assertThat(ModuleDescriptor.read(ByteBuffer.wrap(read(zip, "module-info.class"))).requires())
                    .extracting(ModuleDescriptor.Requires::name)
                    .contains("dev.weft");
        }
        byte[] once = Files.readAllBytes(jar);
        assertThat(FileWeaver.weave(jar)).isZero();
        assertThat(jar).hasBinaryContent(once);
    }

    @Test
    void whatCannotBeWovenIsRefusedAndLeftAlone() throws Exception {
        Path signed = jar(Map.of("META-INF/KEY.SF", bytes(""), "a/Shapes.class", Bytecode.of(Shapes.class)));
        byte[] before = Files.readAllBytes(signed);
        Path text = Files.writeString(directory.resolve("notes.jar"), "text");

        assertThatThrownBy(() -> FileWeaver.weave(signed)).hasMessageContaining("is signed");
        assertThatThrownBy(() -> FileWeaver.weave(text)).hasMessageContaining("is not a jar");
        assertThatThrownBy(() -> FileWeaver.weave(directory.resolve("absent"))).hasMessageContaining("does not exist");
        assertThat(signed).hasBinaryContent(before);
        assertThat(directory.toFile().list()).hasSize(2);
    }

    private Path jar(Map<String, byte[]> entries) throws IOException {
        Path jar = directory.resolve("my lib.jar");
        try (var out = new ZipOutputStream(Files.newOutputStream(jar))) {
            for (var entry : entries.entrySet()) {
                out.putNextEntry(new ZipEntry(entry.getKey()));
                out.write(entry.getValue());
            }
        }
        return jar;
    }

    private static WeavingClassLoader loaderFor(Path path) throws IOException {
        return new WeavingClassLoader(new URL[] {path.toUri().toURL()}, WovenFilesTest.class.getClassLoader(), true);
    }

    private static byte[] classWithField(String name) {
        return ClassFile.of().build(ClassDesc.of("lib.Versioned"), type -> type.withField(name, CD_int, 0));
    }

    private static byte[] read(ZipFile zip, String name) throws IOException {
        return zip.getInputStream(zip.getEntry(name)).readAllBytes();
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
