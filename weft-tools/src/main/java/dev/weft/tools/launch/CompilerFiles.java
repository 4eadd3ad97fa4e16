package dev.weft.tools.launch;

import org.jspecify.annotations.Nullable;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.ForwardingJavaFileObject;
import javax.tools.JavaFileObject;
import javax.tools.JavaFileObject.Kind;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;

/** The compiler's view of the disk: notes the text of each source that it reads, and keeps its output in memory. */
final class CompilerFiles extends ForwardingJavaFileManager<StandardJavaFileManager> {
    final SortedMap<Path, String> sources = new TreeMap<>();
    final Map<String, byte[]> classes = new TreeMap<>();

    CompilerFiles(StandardJavaFileManager disk) {
        super(disk);
    }

    /** The file that the user named, which may hold a public class of any name. */
    JavaFileObject program(Path file) {
        return new Source(fileManager.getJavaFileObjects(file).iterator().next()) {
            @Override
            public boolean isNameCompatible(String simpleName, Kind kind) {
                return kind == Kind.SOURCE && !simpleName.endsWith("-info");
            }
        };
    }

    @Override
    public Iterable<JavaFileObject> list(Location location, String packageName, Set<Kind> kinds, boolean recurse)
            throws IOException {
        var files = new ArrayList<JavaFileObject>();
        for (JavaFileObject file : super.list(location, packageName, kinds, recurse)) {
            files.add(file.getKind() == Kind.SOURCE ? new Source(file) : file);
        }
        return files;
    }

    /** Hides a {@code module-info.java}: the program runs in the unnamed module. */
    @Override
    public @Nullable JavaFileObject getJavaFileForInput(Location location, String className, Kind kind)
            throws IOException {
        return location == StandardLocation.SOURCE_PATH ? null : super.getJavaFileForInput(location, className, kind);
    }

    @Override
    public String inferBinaryName(Location location, JavaFileObject file) {
        return super.inferBinaryName(location, file instanceof Source source ? source.onDisk() : file);
    }

    @Override
    public JavaFileObject getJavaFileForOutput(Location location, String className, Kind kind, FileObject sibling) {
        return new SimpleJavaFileObject(URI.create("memory:/output.class"), kind) {
            @Override
            public OutputStream openOutputStream() {
                return new ByteArrayOutputStream() {
                    @Override
                    public void close() {
                        classes.put(className, toByteArray());
                    }
                };
            }
        };
    }

    private class Source extends ForwardingJavaFileObject<JavaFileObject> {
        Source(JavaFileObject onDisk) {
            super(onDisk);
        }

        JavaFileObject onDisk() {
            return fileObject;
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) throws IOException {
            Path file = fileManager.asPath(fileObject);
            String text = sources.get(file);
            if (text == null) {
                text = SourceFiles.read(file);
                sources.put(file, text);
            }
            return text;
        }
    }
}
