package dev.weft.tools.launch;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;

import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;

import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** Compiles one source file together with the sibling sources that it refers to. */
final class SourceCompiler {
    /** The text of every source read, and the bytes of every class by name; the rest is as in {@link Compiled}. */
    record Output(
            SortedMap<Path, String> sources,
            Map<String, byte[]> classes,
            Path sourceRoot,
            List<String> mainCandidates) {}

    private SourceCompiler() {}

    static Output compile(Path source, List<Path> classPath, boolean preview) throws IOException {
        var options = new ArrayList<>(List.of("-g", "-proc:none", "-Xprefer:source", "-Xlint:none", "-Xmaxerrs", "10"));
        if (preview) {
            options.addAll(List.of("--enable-preview", "--source", Integer.toString(Runtime.version().feature())));
        }
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        StandardJavaFileManager disk = javac.getStandardFileManager(null, null, null);
        try (var files = new CompilerFiles(disk)) {
            List<JavaFileObject> program = List.of(files.program(source));
            CharSequence _ = program.getFirst().getCharContent(false); // Fails here, plainly, if it cannot be read.

            // The package decides where siblings are. Syntax errors are left for the real compilation to report.
            var parser = (JavacTask) javac.getTask(null, files, _ -> {}, options, null, program);
            CompilationUnitTree unit = parser.parse().iterator().next();
            String packageName = unit.getPackageName() == null ? "" : unit.getPackageName().toString();
            Path root = sourceRoot(source, packageName);

            disk.setLocationFromPaths(StandardLocation.SOURCE_PATH, List.of(root));
            disk.setLocationFromPaths(StandardLocation.CLASS_PATH, classPath);
            var messages = new StringWriter();
            if (!javac.getTask(messages, files, null, options, null, program).call()) {
                throw new LaunchException(source.getFileName() + " does not compile:\n" + messages.toString().strip());
            }
            if (files.classes.isEmpty()) {
                throw new LaunchException(source + " has no code. Add a method void main().");
            }
            return new Output(files.sources, files.classes, root, mainCandidates(unit, source, packageName));
        }
    }

    /** Climbs one directory for each part of the package's name, if the directories are named after it. */
    private static Path sourceRoot(Path source, String packageName) throws IOException {
        Path directory = source.resolveSibling("").toRealPath();
        Path packagePath = Path.of(packageName.replace('.', '/'));
        return !packageName.isEmpty() && directory.endsWith(packagePath)
                ? directory.resolve("../".repeat(packagePath.getNameCount())).normalize()
                : directory;
    }

    /** The first class in the file, then the one named after the file. */
    private static List<String> mainCandidates(CompilationUnitTree unit, Path source, String packageName) {
        var names = new ArrayList<String>();
        for (var declaration : unit.getTypeDecls()) {
            if (declaration instanceof ClassTree type
                    && (names.isEmpty() || source.endsWith(type.getSimpleName() + ".java"))) {
                names.add((packageName.isEmpty() ? "" : packageName + ".") + type.getSimpleName());
            }
        }
        return names;
    }
}
