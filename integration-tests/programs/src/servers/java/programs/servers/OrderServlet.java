package programs.servers;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** It answers two in three requests from another thread of the server's pool. */
public final class OrderServlet extends HttpServlet {
  private static final long serialVersionUID = 1;

  /** No other code than the application's may ask its wrapper anything. */
  public static final class Wrapping implements Filter {
    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
        throws IOException, ServletException {
      HttpServletRequest wrapper =
          new HttpServletRequestWrapper((HttpServletRequest) request) {
            @Override
            public String getHeader(String name) {
              System.out.println("the wrapper was asked for " + name);
              return null;
            }
          };
      chain.doFilter(wrapper, response);
    }
  }

  @Override
  protected void service(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    if (request.getRequestURI().startsWith("/endings/")) {
      end(request.getRequestURI().substring("/endings/".length()), request, response);
      return;
    }
    int id = Orders.accept(Orders.idOf(request.getRequestURI()));
    request.getInputStream().readAllBytes();
    if (id % 3 == 0) {
      response.setStatus(Orders.answer(id, Orders.price(id)));
      return;
    }
    AsyncContext later = request.startAsync();
    later.setTimeout(0);
    later.start(
        () -> {
          response.setStatus(Orders.answer(id, Orders.price(id)));
          later.complete();
        });
  }

  /** The status that the servlet sets is never the one that the client gets. */
  private static void end(String ending, HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    response.setStatus(201);
    switch (ending) {
      case "committed" -> {
        response.setStatus(202);
        response.flushBuffer();
        response.setStatus(503);
      }
      case "error" -> response.sendError(403);
      case "redirect" -> response.sendRedirect("/orders/2");
      case "timeout" -> request.startAsync().setTimeout(500);
      case "slow" -> request.startAsync().setTimeout(5000);
      case "dispatch" -> request.startAsync().dispatch("/orders/21");
      default -> throw new IllegalStateException(ending);
    }
  }
}
