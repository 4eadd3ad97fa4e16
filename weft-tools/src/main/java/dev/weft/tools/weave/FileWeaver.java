package dev.weft.tools.weave;

import java.io.IOException;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.attribute.ModuleAttribute;
import java.lang.classfile.attribute.ModuleRequireInfo;
import java.lang.constant.ModuleDesc;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.ProviderNotFoundException;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.ZipException;

/** Weaves a directory of classes or a jar in place. Each file is replaced whole or not at all. */
public final class FileWeaver {
    private static final String WEFT_MODULE = "dev.weft";

    private FileWeaver() {}

    /**
     * Returns how many class files changed. A module descriptor is made to require Weft, which woven code calls.
     *
     * @throws IOException if {@code path} is neither a directory nor a jar, or is a signed jar
     */
    public static int weave(Path path) throws IOException {
        if (!Files.exists(path)) {
            throw new IOException(path + " does not exist. Give a directory of class files, or a jar.");
        }
        return Files.isDirectory(path) ? weaveTree(path.toRealPath()) : weaveJar(path.toRealPath());
    }

    private static int weaveJar(Path jar) throws IOException {
        Path copy = copyBeside(jar);
        try {
            int changed;
            try (var contents = FileSystems.newFileSystem(copy)) {
                if (!filesUnder(contents.getPath("/"), "(?i)/META-INF/[^/]*\\.SF").isEmpty()) {
                    throw new IOException(
                            jar
                                    + " is signed, and weaving would break the signature. Weave before signing, or use the agent.");
                }
                changed = weaveTree(contents.getPath("/"));
            } catch (ZipException | ProviderNotFoundException e) {
                throw new IOException(jar + " is not a jar. Give a directory of class files, or a jar.", e);
            }
            if (changed > 0) {
                Files.move(copy, jar, StandardCopyOption.ATOMIC_MOVE);
            }
            return changed;
        } finally {
            Files.deleteIfExists(copy);
        }
    }

    private static int weaveTree(Path root) throws IOException {
        int changed = 0;
        for (Path file : filesUnder(root, ".*\\.class")) {
            byte[] original = Files.readAllBytes(file);
            byte[] woven =
                    file.endsWith("module-info.class")
                            ? requireWeft(original)
                            : Weaver.weaveOrKeep(file.toString(), original);
            if (!Arrays.equals(original, woven)) {
                replace(file, woven);
                changed++;
            }
        }
        return changed;
    }

    private static void replace(Path file, byte[] content) throws IOException {
        if (file.getFileSystem().equals(FileSystems.getDefault())) {
            Files.move(Files.write(copyBeside(file), content), file, StandardCopyOption.ATOMIC_MOVE);
        } else {
            // An entry of a jar's private copy. It keeps its time, so that the build stays reproducible.
            var time = Files.getLastModifiedTime(file);
            Files.setLastModifiedTime(Files.write(file, content), time);
        }
    }

    /** A copy with the same permissions, from which a rename can replace the original. */
    private static Path copyBeside(Path file) throws IOException {
        return Files.copy(
                file,
                file.resolveSibling(file.getFileName() + "." + ProcessHandle.current().pid() + ".weaving"),
                StandardCopyOption.REPLACE_EXISTING);
    }

    private static List<Path> filesUnder(Path root, String pattern) throws IOException {
        try (var files = Files.walk(root)) {
            return files.filter(file -> file.toString().matches(pattern) && Files.isRegularFile(file)).toList();
        }
    }

    private static byte[] requireWeft(byte[] descriptor) {
        var model = ClassFile.of().parse(descriptor);
        ModuleAttribute module = model.findAttribute(Attributes.module()).orElseThrow();
        if (module.moduleName().name().equalsString(WEFT_MODULE)
                || module.requires().stream().anyMatch(other -> other.requires().name().equalsString(WEFT_MODULE))) {
            return descriptor;
        }
        var requires = new ArrayList<>(module.requires());
        requires.add(ModuleRequireInfo.of(ModuleDesc.of(WEFT_MODULE), 0, null));
        var widened =
                ModuleAttribute.of(
                        module.moduleName(),
                        module.moduleFlagsMask(),
                        module.moduleVersion().orElse(null),
                        requires,
                        module.exports(),
                        module.opens(),
                        module.uses(),
                        module.provides());
        return ClassFile.of()
                .transformClass(model, (out, part) -> out.with(part instanceof ModuleAttribute ? widened : part));
    }
}
