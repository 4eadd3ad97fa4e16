package dev.weft.tools.weave;

import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.URLConnection;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.util.jar.Manifest;

/**
 * A {@link URLClassLoader} that weaves classes as it defines them. Resources, services, multi-release jars, package
 * metadata, code sources and signers are those of the original files.
 */
public class WeavingClassLoader extends URLClassLoader {
    static {
        registerAsParallelCapable();
    }

    private final boolean weave;

    /**
     * Makes a loader for jars and directories.
     *
     * @param parent must be able to load Weft
     * @param weave false makes this a plain {@code URLClassLoader}
     */
    public WeavingClassLoader(URL[] urls, ClassLoader parent, boolean weave) {
        super(urls, parent);
        this.weave = weave;
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        if (!weave) {
            return super.findClass(name);
        }
        String path = name.replace('.', '/') + ".class";
        URL url = findResource(path);
        if (url == null) {
            throw new ClassNotFoundException(name);
        }
        try {
            URLConnection connection = url.openConnection();
            byte[] bytes;
            try (InputStream in = connection.getInputStream()) {
                bytes = Weaver.weaveOrKeep(name, in.readAllBytes());
            }
            CodeSource source;
            if (connection instanceof JarURLConnection jar) {
                definePackageOf(name, jar);
                // Signers are known only once the entry has been read.
                source = new CodeSource(jar.getJarFileURL(), jar.getJarEntry().getCodeSigners());
            } else {
                int depth = (int) path.chars().filter(c -> c == '/').count();
                URI root = url.toURI().resolve("./" + "../".repeat(depth));
                source = new CodeSource(root.toURL(), (CodeSigner[]) null);
            }
            return defineClass(name, bytes, 0, bytes.length, source);
        } catch (IOException | URISyntaxException failure) {
            throw new ClassNotFoundException(name, failure);
        }
    }

    private void definePackageOf(String className, JarURLConnection jar) throws IOException {
        String name = className.substring(0, Math.max(0, className.lastIndexOf('.')));
        if (name.isEmpty() || getDefinedPackage(name) != null) {
            return;
        }
        Manifest manifest = jar.getManifest();
        if (manifest != null) {
            try {
                definePackage(name, manifest, jar.getJarFileURL());
            } catch (IllegalArgumentException _) {
                // Another thread has just defined it.
            }
        }
    }
}
