package programs.servers;

import io.undertow.Undertow;
import io.undertow.servlet.Servlets;
import io.undertow.servlet.api.DeploymentInfo;
import io.undertow.servlet.api.DeploymentManager;
import jakarta.servlet.DispatcherType;
import java.net.InetSocketAddress;

public final class OnUndertow {
  public static void main(String[] arguments) throws Exception {
    DeploymentInfo shop =
        Servlets.deployment()
            .setClassLoader(OnUndertow.class.getClassLoader())
            .setContextPath("/")
            .setDeploymentName("shop")
            .addServlet(
                Servlets.servlet(OrderServlet.class).addMapping("/*").setAsyncSupported(true))
            .addFilter(Servlets.filter("wrap", OrderServlet.Wrapping.class).setAsyncSupported(true))
            .addFilterUrlMapping("wrap", "/*", DispatcherType.REQUEST);
    DeploymentManager manager = Servlets.defaultContainer().addDeployment(shop);
    manager.deploy();
    Undertow server =
        Undertow.builder().addHttpListener(0, "127.0.0.1").setHandler(manager.start()).build();
    server.start();
    Orders.serveOn(((InetSocketAddress) server.getListenerInfo().get(0).getAddress()).getPort());
  }
}
