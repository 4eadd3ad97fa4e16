package dev.weft.examples;

import static org.assertj.core.api.Assertions.assertThat;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.weft.testkit.Child;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;

class WordCountTest {
    @TempDir Path directory;

    @Test
    void agreesWithASequentialCount() throws Exception {
        var random = new Random(1);
        List<String> pieces = List.of("a", "B", "c", "é", "ж", "𝒳", "7", " ", " ", "\n", "\r\n", ", ", "-", "🙂");
        var words = new ArrayList<String>();
        for (int file = 0; file < 300; file++) {
            var text = new StringBuilder();
            random.ints(file % 50 == 0 ? 30_000 : random.nextInt(300), 0, pieces.size())
                    .forEach(i -> text.append(pieces.get(i)));
            Files.writeString(
                    Files.createDirectories(directory.resolve(file % 7 + "/" + file % 3)).resolve(file + ".txt"), text);
            Pattern.compile("[\\p{L}\\p{Nd}]+")
                    .matcher(text)
                    .results()
                    .forEach(word -> words.add(word.group().toLowerCase(Locale.ROOT)));
        }
        List<String> expected =
                words.stream().collect(groupingBy(word -> word, counting())).entrySet().stream()
                        .sorted(
                                Map.Entry.<String, Long>comparingByValue()
                                        .reversed()
                                        .thenComparing(Map.Entry.comparingByKey()))
                        .map(entry -> entry.getValue() + " " + entry.getKey())
                        .toList();

        assertThat(Launcher.runExample("WordCount", directory, 1_000_000).assertSuccess().lines()).isEqualTo(expected);
        assertThat(Launcher.runExample("WordCount", directory).assertSuccess().lines())
                .isEqualTo(expected.subList(0, 20));
    }

    @Test
    void readsTextAsPeopleSaveItAndNamesWhatItSkips() throws Exception {
        Files.writeString(directory.resolve("clean.txt"), "café weft\n");
        Files.writeString(directory.resolve("windows.txt"), "\uFEFFCafé\r\nWeft");
        Files.writeString(directory.resolve("decomposed.txt"), "cafe\u0301");
        Files.writeString(directory.resolve("empty.txt"), "");
        Files.writeString(directory.resolve("late.bin"), "weft ".repeat(10_000) + "\0");
        Files.write(directory.resolve("image.png"), new byte[] {(byte) 0x89, 'P', 'N', 'G'});
        Files.createSymbolicLink(directory.resolve("dangling"), directory.resolve("absent"));
        Files.createSymbolicLink(directory.resolve("cycle"), directory);

        Child.Result result = Launcher.runExample("WordCount", directory).assertSuccess();
        assertThat(result.lines()).containsExactly("3 café", "2 weft");
        assertThat(result.err().lines().filter(line -> line.startsWith("skipped "))).hasSize(4);
        assertThat(result.err()).contains("late.bin", "image.png", "dangling", "cycle");
    }

    @Test
    void refusesBadArguments() throws Exception {
        Child.Result absent = Launcher.runExample("WordCount", directory.resolve("absent"));
        assertThat(absent.status()).isOne();
        assertThat(absent.err()).contains("absent does not exist");
        assertThat(Launcher.runExample("WordCount", directory, "many").status()).isEqualTo(2);
    }
}
