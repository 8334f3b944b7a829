package programs.servers;

import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.support.AnnotationConfigWebApplicationContext;
import org.springframework.web.servlet.DispatcherServlet;

/** Spring fails before it calls the handler, whose path lacks a variable. */
@RestController
public final class OnMvc {
  @GetMapping("/orders")
  public String show(@PathVariable int id) {
    return "order " + id;
  }

  public static void main(String[] arguments) throws Exception {
    AnnotationConfigWebApplicationContext spring = new AnnotationConfigWebApplicationContext();
    spring.register(OnMvc.class);
    OnTomcat.serve(new DispatcherServlet(spring));
  }
}
