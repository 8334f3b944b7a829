package programs.servers;

import jakarta.servlet.DispatcherType;
import java.util.EnumSet;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;

public final class OnJetty {
  public static void main(String[] arguments) throws Exception {
    Server server = new Server();
    ServerConnector connector = new ServerConnector(server);
    connector.setHost("127.0.0.1");
    connector.setAcceptQueueSize(2000);
    connector.setIdleTimeout(0);
    server.addConnector(connector);
    ServletContextHandler context = new ServletContextHandler();
    context.addServlet(OrderServlet.class, "/*").setAsyncSupported(true);
    context
        .addFilter(OrderServlet.Wrapping.class, "/*", EnumSet.of(DispatcherType.REQUEST))
        .setAsyncSupported(true);
    server.setHandler(context);
    server.start();
    Orders.serveOn(connector.getLocalPort());
  }
}
