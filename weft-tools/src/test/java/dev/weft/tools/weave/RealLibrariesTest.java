package dev.weft.tools.weave;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.fixtures.LibraryWork;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.File;
import java.net.URL;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.zip.ZipFile;

/** Weaves whole libraries that were written with no thought of Weft. */
class RealLibrariesTest {
    private static WeavingClassLoader loader;

    /** Loads the whole test class path afresh, and so with a copy of Weft of its own. */
    @BeforeAll
    static void openLoader() throws Exception {
        var urls = new ArrayList<URL>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
            urls.add(Path.of(entry).toUri().toURL());
        }
        loader = new WeavingClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader(), true);
    }

    @AfterAll
    static void closeLoader() throws Exception {
        loader.close();
    }

    @ParameterizedTest
    @ValueSource(
            classes = {
                org.h2.Driver.class,
                com.fasterxml.jackson.databind.ObjectMapper.class,
                com.fasterxml.jackson.core.JsonParser.class,
                com.google.common.base.Splitter.class
            })
    void everyClassWeavesOnceAndVerifies(Class<?> member) throws Exception {
        int changed = 0;
        try (var jar = new JarFile(Bytecode.locationOf(member).toFile(), false, ZipFile.OPEN_READ, Runtime.version())) {
            for (JarEntry entry : jar.versionedStream().toList()) {
                String name = entry.getName();
                if (name.endsWith(".class") && !name.equals("module-info.class")) {
                    byte[] original = jar.getInputStream(entry).readAllBytes();
                    byte[] woven = Weaver.weave(original);
                    if (woven != original) {
                        changed++;
                        assertThat(Weaver.weave(woven)).as(name).isSameAs(woven);
                    }
                    Class<?> type = loader.loadClass(name.replaceFirst("\\.class$", "").replace('/', '.'));
                    assertThat(type.getClassLoader()).isSameAs(loader);
                    Bytecode.link(type);
                }
            }
        }
        assertThat(changed).isGreaterThan(50);
    }

    @Test
    void h2RunsAJoin() throws Exception {
        // The rows are 8, 15, ... 1996.
        assertThat(work("h2")).isEqualTo("285 " + 285 * (8 + 1996) / 2);
    }

    @Test
    void jacksonReadsAndWrites() throws Exception {
        assertThat(work("jackson")).isEqualTo("{\"name\":\"root\",\"children\":[{\"name\":\"é\",\"children\":[]}]}");
    }

    @Test
    void guavaCachesCollectsAndHashes() throws Exception {
        assertThat(work("guava")).isEqualTo("80 [a, b x 2] " + 0xE3069283L);
    }

    private static Object work(String method) throws Exception {
        return loader.loadClass(LibraryWork.class.getName()).getMethod(method).invoke(null);
    }
}
