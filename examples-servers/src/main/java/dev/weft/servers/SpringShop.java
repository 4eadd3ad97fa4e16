package dev.weft.servers;

import dev.weft.Weft;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.tomcat.TomcatProtocolHandlerCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

import java.sql.SQLException;
import java.util.Map;

import javax.sql.DataSource;

/** The service on Spring Boot with Tomcat. */
@SpringBootApplication(proxyBeanMethods = false)
public class SpringShop {
    public static void main(String[] args) {
        var application = new SpringApplication(SpringShop.class);
        application.setDefaultProperties(
                Map.of(
                        "server.address", Settings.HOST,
                        "server.port", Settings.PORT,
                        "spring.threads.virtual.enabled", Settings.STOCK));
        Settings.announce(application.run(args).getEnvironment().getRequiredProperty("local.server.port", int.class));
    }

    @ConditionalOnBooleanProperty(name = "stock", havingValue = false, matchIfMissing = true)
    @Bean
    TomcatProtocolHandlerCustomizer<?> requestsOnWeft() {
        return handler -> handler.setExecutor(Weft.scheduler().executor());
    }

    @Bean
    DataSource database() {
        return Settings.database();
    }

    @RestController
    static class Routes {
        private final Shop shop;

        Routes(DataSource database) throws SQLException {
            shop = new Shop(database);
        }

        @GetMapping("/orders/latest")
        String latestOrder() throws SQLException {
            return shop.latestOrder();
        }

        @PostMapping("/orders")
        String placeOrder() throws SQLException {
            return shop.placeOrder();
        }

        @GetMapping("/report")
        String report() {
            return shop.report();
        }
    }
}
