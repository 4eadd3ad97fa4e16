package dev.weft.tools.launch;

import dev.weft.tools.weave.WeavingClassLoader;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;

/** Loads a program and its class path. Its parent supplies the JDK and Weft. */
final class ProgramLoader extends WeavingClassLoader {
    static {
        registerAsParallelCapable();
    }

    private final Path sourceRoot;
    private final CompileCache cache;

    /** Finds resources beside the sources, but is never asked for a class: a class file there may be stale. */
    private final URLClassLoader besideSources;

    ProgramLoader(Compiled program, List<Path> libraries, CompileCache cache, boolean weave) throws IOException {
        super(new URL[] {url(program.jar())}, ProgramLoader.class.getClassLoader(), weave);
        for (Path library : libraries) {
            addURL(url(library));
        }
        this.sourceRoot = program.sourceRoot();
        this.cache = cache;
        this.besideSources = new URLClassLoader(new URL[] {url(sourceRoot)}, null);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        // A program that brings its own picocli gets that one, and not the launcher's.
        if (name.startsWith("picocli.") && findResource(name.replace('.', '/') + ".class") != null) {
            synchronized (getClassLoadingLock(name)) {
                Class<?> loaded = findLoadedClass(name);
                return loaded != null ? loaded : findClass(name);
            }
        }
        return super.loadClass(name, resolve);
    }

    /** Compiles, on first use, a sibling source that the program reaches only by reflection. */
    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        try {
            return super.findClass(name);
        } catch (ClassNotFoundException notCompiled) {
            String file = name.replaceFirst("\\$.*", "").replace('.', '/') + ".java";
            if (besideSources.findResource(file) == null || !Files.isRegularFile(sourceRoot.resolve(file))) {
                throw notCompiled;
            }
            try {
                addURL(url(cache.compile(sourceRoot.resolve(file)).jar()));
            } catch (IOException | LaunchException failure) {
                throw new ClassNotFoundException(name, failure);
            }
            return super.findClass(name);
        }
    }

    @Override
    public @Nullable URL getResource(String name) {
        URL found = super.getResource(name);
        return found != null ? found : besideSources.findResource(name);
    }

    @Override
    public Enumeration<URL> getResources(String name) throws IOException {
        List<URL> found = Collections.list(super.getResources(name));
        for (URL beside : Collections.list(besideSources.findResources(name))) {
            // The source root may be on the class path too.
            if (found.stream().noneMatch(other -> other.toString().equals(beside.toString()))) {
                found.add(beside);
            }
        }
        return Collections.enumeration(found);
    }

    private static URL url(Path path) throws IOException {
        return path.toUri().toURL();
    }
}
