package workloads.service;

import org.springframework.boot.Banner;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** A Spring Boot web service on a free loopback port, which runs until it is ended. */
@SpringBootApplication
public class OrderApp {
  public static void main(String[] args) {
    ConfigurableApplicationContext context =
        new SpringApplicationBuilder(OrderApp.class)
            .bannerMode(Banner.Mode.OFF)
            .properties(
                "logging.level.root=off",
                "server.address=127.0.0.1",
                "server.port=0",
                "server.tomcat.keep-alive-timeout=-1",
                "server.tomcat.max-keep-alive-requests=-1")
            .run(args);
    String port = context.getEnvironment().getProperty("local.server.port");
    System.out.println(ProcessHandle.current().pid() + " " + port + " ready");
  }
}
