package programs.servers;

import jakarta.servlet.Servlet;
import org.apache.catalina.Context;
import org.apache.catalina.Wrapper;
import org.apache.catalina.startup.Tomcat;

public final class OnTomcat {
  public static void main(String[] arguments) throws Exception {
    serve(new OrderServlet());
  }

  static void serve(Servlet orders) throws Exception {
    Tomcat tomcat = new Tomcat();
    tomcat.setPort(0);
    tomcat.getConnector().setProperty("address", "127.0.0.1");
    Context context = tomcat.addContext("", null);
    Wrapper servlet = Tomcat.addServlet(context, "orders", orders);
    servlet.addMapping("/*");
    servlet.setAsyncSupported(true);
    tomcat.start();
    Orders.serveOn(tomcat.getConnector().getLocalPort());
  }
}
