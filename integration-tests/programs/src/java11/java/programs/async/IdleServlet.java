package programs.async;

import jakarta.servlet.ServletRequest;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.lang.reflect.Proxy;
import org.eclipse.jetty.standin.CountedRequest;

/** Serves three requests, of which only the second reaches the start method. */
public final class IdleServlet extends HttpServlet {
  private static final long serialVersionUID = 1;
  private int served;

  public static void main(String[] args) throws Exception {
    IdleServlet servlet = new IdleServlet();
    for (int index = 0; index < 3; index++) {
      CountedRequest request = new CountedRequest(blank(HttpServletRequest.class));
      servlet.service((ServletRequest) request, blank(HttpServletResponse.class));
      System.out.println(request.headersAsked);
    }
  }

  @Override
  protected void service(HttpServletRequest request, HttpServletResponse response) {
    if (++served == 2) {
      work();
    }
  }

  static void work() {}

  private static <T> T blank(Class<T> type) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> null));
  }
}
