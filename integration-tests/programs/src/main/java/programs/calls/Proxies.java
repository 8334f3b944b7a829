package programs.calls;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;

/**
 * A JDK proxy is recorded and keeps its name. The accessors that reflection generates are not
 * woven.
 */
public final class Proxies {
  public interface Greeter {
    String greet(String name);
  }

  public static void main(String[] args) throws ReflectiveOperationException {
    InvocationHandler handler = (proxy, method, arguments) -> method.getName() + " " + arguments[0];
    Greeter greeter =
        (Greeter)
            Proxy.newProxyInstance(
                Proxies.class.getClassLoader(), new Class<?>[] {Greeter.class}, handler);
    System.out.println(greeter.greet("Ada") + " from " + greeter.getClass().getName());
    Method reflected = Proxies.class.getDeclaredMethod("reflected");
    for (int round = 0; round < 50; round++) {
      reflected.invoke(null);
    }
  }

  static void reflected() {}
}
