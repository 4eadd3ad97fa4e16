package dev.weft.net;

import org.jspecify.annotations.Nullable;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;

/** A bound Unix-domain channel and the file that binding made. */
final class SocketFile implements Closeable {
    private final ServerSocketChannel channel;
    private final Path path;
    private final @Nullable Object identity;

    SocketFile(ServerSocketChannel channel, Path path) throws IOException {
        this.channel = channel;
        this.path = path;
        identity = identify(path);
    }

    /** Deletes the file, unless another has taken its place. The channel goes last: it keeps the identity in use. */
    @Override
    public void close() throws IOException {
        try (channel) {
            if (Objects.equals(identity, identify(path))) {
                Files.delete(path);
            }
        } catch (NoSuchFileException _) {
            // Somebody else has deleted it.
        }
    }

    private static @Nullable Object identify(Path path) throws IOException {
        return Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS).fileKey();
    }
}
