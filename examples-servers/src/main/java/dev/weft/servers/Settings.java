package dev.weft.servers;

import com.zaxxer.hikari.HikariDataSource;

/** What both servers read from system properties. */
final class Settings {
    /** {@code -Dstock=true} serves on the JDK's own virtual threads, for comparison. */
    static final boolean STOCK = Boolean.getBoolean("stock");

    static final String HOST = "127.0.0.1";
    static final int PORT = Integer.getInteger("port", 8080);

    private Settings() {}

    /** A pool for {@code -Ddatabase=JDBC_URL}, or else for an H2 database in memory. */
    static HikariDataSource database() {
        var pool = new HikariDataSource();
        pool.setJdbcUrl(System.getProperty("database", "jdbc:h2:mem:shop"));
        return pool;
    }

    /** Tells whoever started the server where it is. */
    static void announce(int port) {
        IO.println("Serving at http://" + HOST + ":" + port + "/ until stopped");
    }
}
