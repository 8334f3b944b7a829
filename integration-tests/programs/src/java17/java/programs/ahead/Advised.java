package programs.ahead;

import java.lang.reflect.Proxy;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.framework.ProxyFactory;

/** In AOT mode Spring looks for its proxy on the class path before it generates one. */
public class Advised {
  public int twice(int number) {
    return 2 * number;
  }

  public static void main(String[] args) {
    ProxyFactory factory = new ProxyFactory(new Advised());
    factory.addAdvice((MethodInterceptor) call -> (Integer) call.proceed() + 1);
    System.out.println(((Advised) factory.getProxy()).twice(20));

    Class<?>[] types = {Runnable.class};
    ClassLoader loader = Advised.class.getClassLoader();
    ((Runnable) Proxy.newProxyInstance(loader, types, (proxy, method, given) -> null)).run();
  }
}
