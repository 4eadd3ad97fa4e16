package dev.weft.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.weft.testkit.Child;

import org.commonmark.node.AbstractVisitor;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.HtmlBlock;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Keeps the code in README.md and docs/ true.
 *
 * <p>A block under the comment {@code <!-- from: path/in/project -->} must be an excerpt of that file, indentation
 * aside. Any other {@code java} block is a whole program, and must run to status 0; if an {@code output} block comes
 * next, the program must print exactly that.
 */
class DocsTest {
    private static final Pattern FROM = Pattern.compile("<!--\\s*from:\\s*(\\S+)\\s*-->");

    @TempDir Path directory;

    @TestFactory
    List<DynamicTest> codeInTheDocs() throws IOException {
        var tests = new ArrayList<DynamicTest>();
        for (Path page : pages()) {
            List<FencedCodeBlock> blocks = blocks(page);
            for (int i = 0; i < blocks.size(); i++) {
                FencedCodeBlock block = blocks.get(i);
                String name = page.getFileName() + ":" + (block.getSourceSpans().getFirst().getLineIndex() + 1);
                Optional<Path> source = excerptSource(block);
                Optional<String> output =
                        blocks.stream()
                                .skip(i + 1)
                                .findFirst()
                                .filter(next -> next.getInfo().equals("output"))
                                .map(FencedCodeBlock::getLiteral);
                if (source.isPresent()) {
                    tests.add(dynamicTest(name, () -> checkExcerpt(name, block.getLiteral(), source.get())));
                } else if (block.getInfo().matches("(?i)java\\b.*")) {
                    tests.add(dynamicTest(name, () -> checkProgram(name, block.getLiteral(), output)));
                }
            }
        }
        assertThat(tests).isNotEmpty();
        return tests;
    }

    private static void checkExcerpt(String name, String code, Path source) throws IOException {
        assertThat(Files.readAllLines(source).stream().map(String::strip))
                .as("%s, an excerpt of %s", name, source)
                .containsSequence(code.lines().map(String::strip).toList());
    }

    private void checkProgram(String name, String code, Optional<String> output) throws Exception {
        Path program = Files.createTempDirectory(directory, "block").resolve("Example.java");
        Child.Result result = Launcher.run(Files.writeString(program, code));
        assertThat(result.status()).as("the status of %s, which printed:%n%s", name, result.err()).isZero();
        output.ifPresent(expected -> assertThat(result.out()).as(name).isEqualTo(expected));
    }

    private static List<Path> pages() throws IOException {
        try (var top = Files.list(Launcher.PROJECT);
                var docs = Files.walk(Launcher.PROJECT.resolve("docs"))) {
            return Stream.concat(top, docs).filter(file -> file.toString().endsWith(".md")).sorted().toList();
        }
    }

    private static List<FencedCodeBlock> blocks(Path page) throws IOException {
        var blocks = new ArrayList<FencedCodeBlock>();
        Parser.builder()
                .includeSourceSpans(IncludeSourceSpans.BLOCKS)
                .build()
                .parse(Files.readString(page))
                .accept(
                        new AbstractVisitor() {
                            @Override
                            public void visit(FencedCodeBlock block) {
                                blocks.add(block);
                            }
                        });
        return blocks;
    }

    private static Optional<Path> excerptSource(FencedCodeBlock block) {
        return block.getPrevious() instanceof HtmlBlock comment
                ? FROM.matcher(comment.getLiteral())
                        .results()
                        .findFirst()
                        .map(from -> Launcher.PROJECT.resolve(from.group(1)))
                : Optional.empty();
    }
}
