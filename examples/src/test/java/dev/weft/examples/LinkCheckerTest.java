package dev.weft.examples;

import static org.assertj.core.api.Assertions.assertThat;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;

import dev.weft.testkit.Child;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;

class LinkCheckerTest {
    private final ExecutorService handlers = Executors.newVirtualThreadPerTaskExecutor();
    private final List<HttpServer> servers = new ArrayList<>();
    private final List<String> requested = new CopyOnWriteArrayList<>();
    private final Semaphore hanging = new Semaphore(0);

    /** Serves the pages. Paths under /hang never answer, and /stall stops in the middle of its body. */
    private String serve(Map<String, String> pages) throws IOException {
        var server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
        server.setExecutor(handlers);
        server.createContext(
                "/",
                exchange -> {
                    try (exchange) {
                        answer(exchange, pages);
                    } catch (InterruptedException _) {
                        // The test is over.
                    }
                });
        server.start();
        servers.add(server);
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    private void answer(HttpExchange exchange, Map<String, String> pages) throws IOException, InterruptedException {
        String path = exchange.getRequestURI().toString();
        requested.add(path);
        exchange.getResponseHeaders().add("Content-Type", "text/html; charset=utf-8");
        if (path.equals("/stall")) {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write("<p>".getBytes(UTF_8));
            exchange.getResponseBody().flush();
            Thread.sleep(Long.MAX_VALUE);
        } else if (path.startsWith("/hang")) {
            hanging.release();
            Thread.sleep(Long.MAX_VALUE);
        } else if (path.equals("/old")) {
            exchange.getResponseHeaders().add("Location", "/new/");
            exchange.sendResponseHeaders(301, -1);
        } else {
            exchange.sendResponseHeaders(pages.containsKey(path) ? 200 : 404, 0);
            exchange.getResponseBody().write(pages.getOrDefault(path, "").getBytes(UTF_8));
        }
    }

    @AfterEach
    void stop() {
        handlers.shutdownNow();
        servers.forEach(server -> server.stop(0));
    }

    @Test
    void visitsEachLinkOnceAndListsTheBrokenOnes() throws Exception {
        String other = serve(Map.of("/other", "<a href=/not-crawled>x</a>"));
        String index =
                """
                \uFEFF<!DOCTYPE html><link rel=stylesheet href=style.css><!-- <a href="/comment"> -->\r
                <script>let s = '<a href="/script">';</script>
                <nav><A HREF='a/b?x=1&amp;y=2#top'>b</A> <a href="#top">top</a> <a href="mailto:a@b.test">mail</a></nav>
                <img src="grün 1.png"> <a href=old>moved</a> <a href="%s/other">other</a>
                """
                        .formatted(other);
        String site =
                serve(
                        Map.of(
                                "/", index,
                                "/style.css", "",
                                "/gr%C3%BCn%201.png", "",
                                "/a/b?x=1&y=2", "<a href=../..>home</a> <a href=?z>z</a> <a href=http://[>bad</a>",
                                "/a/b?z", "<base href=/c/><a href=gone>gone</a>",
                                "/new/", "<a href=lost>lost</a>"));

        Child.Result result = Launcher.runExample("LinkChecker", site, "--limit", 1, "--timeout", 40);

        assertThat(result.lines())
                .satisfiesExactly(
                        line ->
                                assertThat(line)
                                        .isEqualTo(site + "/c/gone: status 404 (linked from " + site + "/a/b?z)"),
                        line ->
                                assertThat(line)
                                        .isEqualTo(site + "/new/lost: status 404 (linked from " + site + "/new/)"),
                        line -> assertThat(line).startsWith("http://[: "),
                        line -> assertThat(line).isEqualTo("9 checked, 3 broken"));
        assertThat(result.status()).isOne();
        assertThat(requested).doesNotHaveDuplicates().hasSize(10).contains("/other");
    }

    @Test
    void aSoundSiteIsASuccess() throws Exception {
        String site = serve(Map.of("/", "<a href=/>home</a>"));
        assertThat(Launcher.runExample("LinkChecker", site, "--timeout", 40).assertSuccess().lines())
                .containsExactly("1 checked, 0 broken");
    }

    @Test
    void theTimeOutCoversTheBody() throws Exception {
        String page = serve(Map.of()) + "/stall";
        assertThat(Launcher.runExample("LinkChecker", page, "--timeout", 2).lines())
                .containsExactly(page + ": timed out (linked from the command line)", "1 checked, 1 broken");
    }

    @Test
    void theDeadlineBlamesNoLink() throws Exception {
        Child.Result result = Launcher.runExample("LinkChecker", serve(Map.of()) + "/hang", "--deadline", 1);
        assertThat(result.lines()).containsExactly("0 checked, 0 broken, stopped early");
        assertThat(result.status()).isOne();
    }

    @Test
    void keepsToTheLimitAndStopsOnASignal() throws Exception {
        var index = new StringBuilder();
        for (int i = 0; i < 20; i++) {
            index.append("<a href=/hang").append(i).append(">x</a>");
        }
        String site = serve(Map.of("/", index.toString()));
        try (var checker = Launcher.startExample("LinkChecker", site, "--limit", 3, "--timeout", 600)) {
            hanging.acquire(3);
            checker.process().toHandle().destroy();
            assertThat(checker.await().lines()).containsExactly("1 checked, 0 broken, stopped early");
            assertThat(requested).hasSize(4);
        }
    }
}
