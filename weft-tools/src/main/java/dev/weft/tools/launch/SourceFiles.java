package dev.weft.tools.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The one place where the launcher reads source text. */
final class SourceFiles {
    private SourceFiles() {}

    /** Reads UTF-8, less the byte order mark that some editors add and javac refuses. */
    static String read(Path file) throws IOException {
        try {
            String text = Files.readString(file, UTF_8);
            return text.startsWith("\uFEFF") ? text.substring(1) : text;
        } catch (CharacterCodingException e) {
            throw new IOException(file + " is not UTF-8 text. Save it as UTF-8.", e);
        }
    }
}
