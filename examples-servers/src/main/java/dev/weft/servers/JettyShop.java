package dev.weft.servers;

import dev.weft.Weft;

import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

import java.sql.SQLException;
import java.util.concurrent.Executors;

/** The service on Jetty 12. */
public final class JettyShop extends Handler.Abstract {
    private final Shop shop;

    private JettyShop(Shop shop) {
        this.shop = shop;
    }

    public static void main(String[] args) throws Exception {
        var threads = new QueuedThreadPool();
        if (Settings.STOCK) {
            threads.setVirtualThreadsExecutor(Executors.newVirtualThreadPerTaskExecutor());
        } else {
            threads.setVirtualThreadsExecutor(Weft.scheduler().executor());
        }
        var server = new Server(threads);
        server.setHandler(new JettyShop(new Shop(Settings.database())));
        var connector = new ServerConnector(server);
        connector.setHost(Settings.HOST);
        connector.setPort(Settings.PORT);
        server.addConnector(connector);
        server.setStopAtShutdown(true);
        server.start();
        Settings.announce(connector.getLocalPort());
        server.join();
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) throws SQLException {
        String body =
                switch (request.getMethod() + " " + Request.getPathInContext(request)) {
                    case "GET /orders/latest" -> shop.latestOrder();
                    case "POST /orders" -> shop.placeOrder();
                    case "GET /report" -> shop.report();
                    default -> null;
                };
        if (body == null) {
            return false;
        }
        response.getHeaders().put(HttpHeader.CONTENT_TYPE, "text/plain");
        Content.Sink.write(response, true, body, callback);
        return true;
    }
}
