package dev.weft.tools.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.tuple;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;

import dev.weft.Weft;
import dev.weft.testkit.Child;
import dev.weft.tools.Main;
import dev.weft.tools.trace.Trace.Kind;
import dev.weft.tools.trace.Trace.Lane;
import dev.weft.tools.trace.Trace.Mark;
import dev.weft.tools.trace.Trace.Span;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

class TimelineTest {
    private static final String NAME = "</script><img src=x onerror=\"document.title='run'\"> \\ é";
    private static final Lane P0 = new Lane("weft-0", 0);
    private static ChromeDriver browser;

    @TempDir Path directory;

    @AfterAll
    static void quit() {
        if (browser != null) browser.quit();
    }

    @Test
    void aProgramThatCallsExitGetsAPageAndPerfettosJson() throws Exception {
        Files.writeString(
                directory.resolve("Traced.java"),
                """
                import static dev.weft.Weft.*;
                volatile boolean stop;
                void main(String[] args) throws Exception {
                    var values = dev.weft.Weft.<Integer>chan();
                    var done = dev.weft.Weft.<Integer>chan();
                    go(new String(Base64.getDecoder().decode(args[0])), () -> {
                        done.send(values.recv());
                    });
                    sleep(Duration.ofMillis(500));
                    blocking(() -> Files.size(Path.of("Traced.java")));
                    values.send(1);
                    done.recv();
                    for (int i = 0; i < 2; i++) go("spinner", () -> { while (!stop) {} });
                    while (scheduler().stats().preemptions() < 3) sleep(Duration.ofMillis(20));
                    System.exit(3);
                }
                """);
        Child.Result result =
                Child.jvm(Main.class, "-XX:TieredStopAtLevel=1", "-Dweft.procs=1", "-Dweft.cache=" + directory)
                        .args("run", "--trace", "t.html", "--trace", "t.json", "Traced.java")
                        .args(Base64.getEncoder().encodeToString(NAME.getBytes(UTF_8)))
                        .in(directory)
                        .run();
        assertThat(result.status()).as(result.err()).isEqualTo(3);
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).contains("wrote t.html").doesNotContain("dropped");

        JsonNode events = new ObjectMapper().readTree(directory.resolve("t.json").toFile()).get("traceEvents");
        assertThat(events.findValuesAsText("name")).contains("P0", "main #1", NAME + " #2", "blocking call", "wake");
        assertThat(events.findValuesAsText("then")).contains("chan receive", "sleep", "preempted", "ended");
        assertThat(events.findValuesAsText("ph")).contains("s", "f");

        open(directory.resolve("t.html"));
        assertThat(browser.getTitle()).isEqualTo("Traced.java on Weft");
        assertThat(browser.findElements(By.tagName("img"))).isEmpty();
        assertThat(browser.findElement(By.id("dropped")).isDisplayed()).isFalse();
        WebElement row =
                browser.findElements(By.cssSelector("#waits tr")).stream()
                        .filter(line -> line.getText().startsWith(NAME + " chan receive"))
                        .findFirst()
                        .orElseThrow();
        assertThat(row.getText()).contains("Traced.java:7");
        row.click();
        assertThat(text("detail")).startsWith(NAME + " #2 waited for ");
    }

    @Test
    void aMillionEventsCanBeZoomedDownToOneTurnAndItsWaker() throws Exception {
        var trace = new Trace();
        var players = List.of(trace.goroutine("weft-0", 1), trace.goroutine("weft-0", 2));
        for (int i = 0; i < 500_000; i++) {
            trace.addTurn(new Span(P0, i * 1000L, i * 1000L + 999, players.get(i % 2), "chan send"));
            trace.marks.add(new Mark(Kind.WAKE, P0, i * 1000L + 500, players.get(1 - i % 2), 1 + i % 2));
        }
        trace.kept = 1_000_000;
        trace.happened = 1_000_123;
        Page.write("Big", new Timeline(trace), directory.resolve("big.html"));

        open(directory.resolve("big.html"));
        assertThat(text("summary")).isEqualTo("500 ms, 2 goroutines, 1,000,000 events");
        assertThat(text("dropped")).startsWith("123 more events were dropped");
        assertThat(text("range")).contains("zoom in for arrows");
        WebElement lanes = browser.findElement(By.id("lanes"));
        lanes.sendKeys("+".repeat(16));
        await("range", range -> range.startsWith("7.63 µs from "));
        assertThat(text("range")).doesNotContain("zoom in");
        new Actions(browser).moveToElement(lanes, 0, 10).perform();
        assertThat(text("detail"))
                .matches(
                        "goroutine #. ran for 999 ns from .*, then: chan send. It was woken by goroutine #., 500 ns before.");
    }

    @Test
    void aTurnThatLosesItsProcessorGoesOnInAnotherLane() {
        var trace = new Trace();
        var blocked = trace.goroutine("weft-0", 1);
        trace.addTurn(new Span(P0, 0, 100, blocked, "ended"));
        trace.addTurn(new Span(P0, 30, 40, trace.goroutine("weft-0", 2), "ended"));
        trace.marks.add(new Mark(Kind.HANDOFF, P0, 20, blocked, 0));
        trace.calls.add(new Span(P0, 10, 90, blocked, ""));
        var rows = new Timeline(trace).rows.values();
        assertThat(rows.stream().flatMap(row -> row.turns().stream()))
                .map(turn -> turn.lane().proc(), Span::start, Span::end)
                .containsExactly(tuple(0, 0L, 20L), tuple(0, 30L, 40L), tuple(-1, 20L, 100L));
        assertThat(rows.stream().flatMap(row -> row.calls().stream()))
                .map(Span::start, Span::end)
                .containsExactly(tuple(10L, 20L), tuple(20L, 90L));
    }

    @Test
    void aRecordingOfAnyProgramHasEveryEventOrCountsIt() throws Exception {
        Path file = directory.resolve("plain.jfr");
        Child.jvm(Spawner.class, "-Dweft.trace=true", "-XX:StartFlightRecording=filename=" + file)
                .run()
                .assertSuccess();
        Trace whole = Trace.read(file, Long.MAX_VALUE);
        assertThat(whole.kept).isEqualTo(whole.happened);
        assertThat(whole.marks).filteredOn(mark -> mark.kind() == Kind.START && mark.other() == 1).hasSize(1000);
        assertThat(new Timeline(Trace.read(file, 100)).dropped()).isEqualTo(whole.happened - 100);
    }

    @Test
    void anOutputThatCannotBeWrittenIsRefusedBeforeTheRun() {
        assertThatIOException()
                .isThrownBy(() -> Tracing.start("", List.of(Path.of("Program.java"))))
                .withMessageContaining("ends in .html or .json, not Program.java");
        assertThatIOException()
                .isThrownBy(() -> Tracing.start("", List.of(directory.resolve("missing/t.html"))))
                .withMessageContaining("cannot write the trace to");
    }

    static final class Spawner {
        public static void main(String[] args) {
            Weft.run(() -> {
                for (int i = 0; i < 1000; i++) Weft.go(() -> {});
            });
        }
    }

    private static void open(Path page) throws InterruptedException {
        if (browser == null) {
            var service = new ChromeDriverService.Builder().usingDriverExecutable(onPath("chromedriver")).build();
            var options =
                    new ChromeOptions()
                            .setBinary(onPath("chromium"))
                            .addArguments(
                                    "--headless", "--no-sandbox", "--disable-dev-shm-usage", "--window-size=1280,800");
            browser = new ChromeDriver(service, options);
        }
        browser.get(page.toUri().toString());
        await("title", title -> !title.startsWith("Loading"));
    }

    private static File onPath(String program) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                .map(directory -> new File(directory, program))
                .filter(File::canExecute)
                .findFirst()
                .orElseThrow(() -> new AssertionError("These tests need " + program + " on PATH"));
    }

    private static void await(String id, Predicate<String> condition) throws InterruptedException {
        while (!condition.test(text(id))) Thread.sleep(20);
    }

    private static String text(String id) {
        return browser.findElement(By.id(id)).getText();
    }
}
