// A bounded pipeline: one goroutine lists files, several count their words, and main adds up the counts.
//
//     ./weft run examples/WordCount.java DIR [HOW_MANY]
//
// A word is a run of letters and digits, in lower case. Files are read as UTF-8.

import static dev.weft.Weft.*;

import dev.weft.chan.RecvChan;
import dev.weft.chan.SendChan;
import dev.weft.sync.Group;

void main(String[] args) {
    if (args.length < 1 || args.length > 2 || (args.length == 2 && !args[1].matches("[1-9][0-9]{0,8}"))) {
        System.err.println("usage: WordCount.java DIR [HOW_MANY]");
        System.exit(2);
    }
    Path root = Path.of(args[0]);
    if (!Files.exists(root)) {
        System.err.println(root + " does not exist");
        System.exit(1);
    }

    // Both channels are bounded, so a fast stage waits for a slow one. If a stage fails, its reader gets the failure.
    RecvChan<Path> files = produce(64, out -> list(root.toRealPath(), out));
    RecvChan<Map<String, Long>> counts =
            produce(
                    16,
                    out -> {
                        try (var counters = Group.open()) {
                            for (int i = 0; i < scheduler().procs(); i++) {
                                counters.go(() -> countAll(files, out));
                            }
                        }
                    });

    var total = new HashMap<String, Long>();
    for (Map<String, Long> ofFile : counts) {
        ofFile.forEach((word, count) -> total.merge(word, count, Long::sum));
    }
    var report = new PrintStream(System.out, true, StandardCharsets.UTF_8);
    total.entrySet().stream()
            .sorted(Map.Entry.<String, Long>comparingByValue().reversed().thenComparing(Map.Entry.comparingByKey()))
            .limit(args.length == 2 ? Integer.parseInt(args[1]) : 20)
            .forEach(entry -> report.println(entry.getValue() + " " + entry.getKey()));
}

void list(Path path, SendChan<Path> out) {
    if (Files.isRegularFile(path)) {
        out.send(path);
    } else if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
        try (var entries = Files.newDirectoryStream(path)) {
            entries.forEach(entry -> list(entry, out));
        } catch (IOException | DirectoryIteratorException e) {
            skip(path, e.toString());
        }
    } else {
        skip(path, "not a readable regular file");
    }
}

void countAll(RecvChan<Path> files, SendChan<Map<String, Long>> out) {
    for (Path file : files) {
        try {
            out.send(count(file));
        } catch (CharacterCodingException e) {
            skip(file, "binary, or not UTF-8");
        } catch (IOException e) {
            skip(file, e.toString());
        }
    }
}

/** Reads a piece at a time, so that a large file takes no more memory than its vocabulary. */
Map<String, Long> count(Path file) throws IOException {
    var counts = new HashMap<String, Long>();
    var word = new StringBuilder();
    var piece = new char[8192];
    char previous = ' ';
    try (Reader reader = Files.newBufferedReader(file)) {
        int length;
        // A file read holds its OS thread; blocking() lets the scheduler give the processor to another.
        while ((length = blocking(() -> reader.read(piece))) >= 0) {
            for (int i = 0; i < length; i++) {
                char unit = piece[i];
                int character = Character.isLowSurrogate(unit) ? Character.toCodePoint(previous, unit) : unit;
                previous = unit;
                if (character == 0) {
                    throw new CharacterCodingException();
                } else if (Character.isLetterOrDigit(character) || (!word.isEmpty() && isMark(character))) {
                    word.appendCodePoint(character);
                } else if (!Character.isHighSurrogate(unit)) {
                    endWord(word, counts);
                }
            }
        }
    }
    endWord(word, counts);
    return counts;
}

/** Accents and vowel signs belong to the letter before them. */
boolean isMark(int character) {
    int type = Character.getType(character);
    return type == Character.NON_SPACING_MARK || type == Character.COMBINING_SPACING_MARK;
}

void endWord(StringBuilder word, Map<String, Long> counts) {
    if (!word.isEmpty()) {
        counts.merge(Normalizer.normalize(word, Normalizer.Form.NFC).toLowerCase(Locale.ROOT), 1L, Long::sum);
        word.setLength(0);
    }
}

void skip(Path path, String reason) {
    System.err.println("skipped " + path + ": " + reason);
}
