package dev.weft.bench.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.concurrent.Callable;

/** Loads each contestant's HTTP responder with wrk, in turn. */
@Command(
        name = "bench/run http",
        sortOptions = false,
        description = "Loads the keep-alive responders on loopback with wrk.")
public final class Http implements Callable<Integer> {
    private static final int HOGS_EACH_PROC = 4;

    @Mixin Launcher launcher = new Launcher();

    @Option(
            names = "--connections",
            split = ",",
            description = "The first is also run beside computing goroutines. Default: 100,10000.")
    List<Integer> connections = List.of(100, 10_000);

    @Option(names = "--seconds", description = "Of each counted load. Default: ${DEFAULT-VALUE}.")
    int seconds = 5;

    @Option(names = "--rounds", description = "Processes for each row. Default: ${DEFAULT-VALUE}.")
    int rounds = 3;

    public static void main(String[] args) {
        Launcher.exit(new Http(), args);
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Launcher.requirePositive("--seconds", seconds);
        Launcher.requirePositive("--rounds", rounds);
        connections.forEach(count -> Launcher.requirePositive("--connections", count));
        var table = new Table(List.of("Load", "Contestant", "Requests/s", "p99 ms", "Errors"));
        for (int count : connections) {
            compare(table, count, 0, launcher.contestants("weft", "go"));
        }
        compare(table, connections.getFirst(), HOGS_EACH_PROC, launcher.contestants("weft", "woven", "go"));
        System.out.print(table);
        return 0;
    }

    private void compare(Table table, int count, int hogs, List<Contestant> contestants)
            throws IOException, InterruptedException {
        String title = count + " connections" + (hogs > 0 ? ", beside hogs" : "");
        var loads = new LinkedHashMap<Contestant, List<Load>>();
        var order = new ArrayList<>(contestants);
        for (int round = 1; round <= rounds; round++) {
            for (Contestant who : order) {
                System.err.printf("round %d of %d: %s on %s%n", round, rounds, title, who.name());
                loads.computeIfAbsent(who, _ -> new ArrayList<>()).add(load(who, count, hogs));
            }
            Collections.rotate(order, -1);
        }
        loads.forEach((who, own) ->
                table.row(
                        List.of(
                                title,
                                who.name(),
                                Report.summary(own.stream().mapToDouble(Load::requestsPerSecond).toArray()),
                                p99(own),
                                String.valueOf(own.stream().mapToLong(Load::errors).sum()))));
    }

    /** With no reply at all, wrk reports a latency of zero. */
    static String p99(List<Load> loads) {
        return loads.stream().anyMatch(load -> load.requestsPerSecond() == 0)
                ? "no reply"
                : Report.summary(loads.stream().mapToDouble(Load::p99Millis).toArray());
    }

    private Load load(Contestant who, int count, int hogs) throws IOException, InterruptedException {
        Process responder = launcher.respond(who, hogs);
        try (var output = responder.inputReader(UTF_8)) {
            String port = output.readLine();
            if (port == null) {
                throw new IOException("the responder of " + who.name() + " did not start");
            }
            Load warmUp = wrk(Integer.parseInt(port), count, Math.min(seconds, 3));
            Load load = wrk(Integer.parseInt(port), count, seconds);
            return new Load(load.requestsPerSecond(), load.p99Millis(), warmUp.errors() + load.errors());
        } finally {
            responder.destroyForcibly().waitFor();
        }
    }

    /** The time-out is as long as the load, because wrk leaves slower replies out of its p99. */
    private static Load wrk(int port, int count, int seconds) throws IOException {
        Process wrk =
                new ProcessBuilder(
                                "wrk",
                                "--latency",
                                "-t1",
                                "-c" + count,
                                "-d" + seconds,
                                "--timeout=" + (seconds + 1),
                                "http://127.0.0.1:" + port + "/")
                        .redirectErrorStream(true)
                        .start();
        try (var output = wrk.inputReader(UTF_8)) {
            return Load.parse(output.readAllAsString());
        }
    }
}
