package dev.weft.servers;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

import java.sql.SQLException;
import java.sql.Statement;
import java.util.UUID;

import javax.sql.DataSource;

/** The service: plain blocking code. */
final class Shop {
    private static final Logger LOG = LoggerFactory.getLogger(Shop.class);
    private static final int PRIMES_BELOW = 3_000_000;

    private final DataSource database;

    Shop(DataSource database) throws SQLException {
        this.database = database;
        try (var connection = database.getConnection();
                var statement = connection.createStatement()) {
            statement.execute(
                    "create table if not exists orders (id bigint generated always as identity primary key,"
                            + " request varchar(36) not null)");
        }
    }

    /** The light request: one query. */
    String latestOrder() throws SQLException {
        try (var connection = database.getConnection();
                var query = connection.prepareStatement("select coalesce(max(id), 0) from orders");
                var rows = query.executeQuery()) {
            rows.next();
            return Long.toString(rows.getLong(1));
        }
    }

    /** Writes a row, and logs it under the request's id, which the MDC keeps across the waits in between. */
    String placeOrder() throws SQLException {
        String request = UUID.randomUUID().toString();
        try (var _ = MDC.putCloseable("request", request);
                var connection = database.getConnection();
                var insert =
                        connection.prepareStatement(
                                "insert into orders (request) values (?)", Statement.RETURN_GENERATED_KEYS)) {
            insert.setString(1, request);
            insert.executeUpdate();
            try (var keys = insert.getGeneratedKeys()) {
                keys.next();
                long order = keys.getLong(1);
                LOG.info("order {} on {}", order, Thread.currentThread());
                return order + " " + request;
            }
        }
    }

    /** The heavy request: counts primes, and never waits. */
    String report() {
        int primes = 0;
        for (int candidate = 2; candidate < PRIMES_BELOW; candidate++) {
            primes += isPrime(candidate) ? 1 : 0;
        }
        return Integer.toString(primes);
    }

    private static boolean isPrime(int candidate) {
        for (int divisor = 2; divisor * divisor <= candidate; divisor++) {
            if (candidate % divisor == 0) {
                return false;
            }
        }
        return true;
    }
}
