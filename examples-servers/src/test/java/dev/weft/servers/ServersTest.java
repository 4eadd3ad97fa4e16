package dev.weft.servers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.testkit.Child;

import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** With {@code -Ddatabase=JDBC_URL}, runs against that database and not H2. */
@Timeout(120)
class ServersTest {
    private static final int ORDERS = 200;
    private static final Pattern ADDRESS = Pattern.compile("Serving at (\\S+)");
    private static final Pattern LOGGED = Pattern.compile("\\[(\\S*)] Shop: order (\\d+) on VirtualThread\\S+@weft-");

    /** There are far more requests than connections in the pool, so goroutines wait with their MDC set. */
    @ParameterizedTest
    @ValueSource(classes = {JettyShop.class, SpringShop.class})
    void requestsRunOnWeftAndEachKeepsItsOwnMdc(Class<?> main) throws Exception {
        String database = "-Ddatabase=" + System.getProperty("database", "jdbc:h2:mem:test");
        try (var server =
                        Child.jvm(main, "-Dport=0", "-Dweft.procs=2", database, "-XX:TieredStopAtLevel=1")
                                .timeout(Duration.ofSeconds(90))
                                .start();
                var client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
            URI root =
                    URI.create(
                            ADDRESS.matcher(server.awaitOutput("until stopped"))
                                    .results()
                                    .findFirst()
                                    .orElseThrow()
                                    .group(1));
            long before = Long.parseLong(send(client, "GET", root.resolve("orders/latest")).join());

            var report = send(client, "GET", root.resolve("report"));
            var placed = Stream.generate(() -> send(client, "POST", root.resolve("orders"))).limit(ORDERS).toList();
            List<String> answers = placed.stream().map(CompletableFuture::join).toList();
            assertThat(report.join()).isEqualTo("216816");
            assertThat(send(client, "GET", root.resolve("orders/latest")).join()).isEqualTo("" + (before + ORDERS));

            server.process().destroy();
            Child.Result result = server.await();
            assertThat(LOGGED.matcher(result.out()).results().map(line -> line.group(2) + " " + line.group(1)))
                    .containsExactlyInAnyOrderElementsOf(answers);
            assertThat(result.out() + result.err()).doesNotContain("ERROR", "Exception");
        }
    }

    private static CompletableFuture<String> send(HttpClient client, String method, URI uri) {
        var request = HttpRequest.newBuilder(uri).method(method, BodyPublishers.noBody()).build();
        return client.sendAsync(request, BodyHandlers.ofString())
                .thenApply(response -> {
                    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
                    return response.body();
                });
    }
}
