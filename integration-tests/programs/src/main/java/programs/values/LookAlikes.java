package programs.values;

import java.lang.reflect.Proxy;
import java.net.URI;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** Passes values that all depend on the number in its second argument. The first says which. */
public class LookAlikes {
  static class Box {
    final Object content;

    Box(Object content) {
      this.content = content;
    }
  }

  static int count;

  static void take(Object value) {
    count++;
  }

  static void login(String password) {
    count++;
  }

  static void takeAll(List<?> values) {
    values.forEach(LookAlikes::take);
  }

  /** These only look like identities and generated names. */
  static List<?> meant(int run) {
    return Arrays.asList(
        "http://proxy" + run + ".example.com",
        "shop@abc123" + run,
        "billing-worker-" + run,
        "ann@1000" + run + ".cn",
        "java.lang.Object@abc123" + run,
        "eu-" + run + "-exec-7",
        "memory/0xdeadbeef0" + run,
        "Plan$Proxy" + run,
        "Price$$Lambda$" + run);
  }

  static List<?> partial(int run) {
    Object boxes = run;
    Object lists = run;
    for (int depth = 0; depth < 8; depth++) {
      boxes = new Box(boxes);
      lists = Arrays.asList(lists, depth);
    }
    byte[] bytes = new byte[1000];
    bytes[999] = (byte) run;
    return Arrays.asList(
        Arrays.asList(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, run),
        String.join("", Collections.nCopies(200, "x")) + run,
        Collections.singletonMap("password", "pw" + run),
        URI.create("ftp://ann:pw" + run + "@example.com"),
        bytes,
        boxes,
        lists);
  }

  static void takeByChance(int run) throws InterruptedException {
    Class<?>[] faces = {Runnable.class, Comparable.class};
    Object proxy = null;
    for (int index = 0; index < run; index++) {
      Class<?>[] face = {faces[run - 1 - index]};
      proxy = Proxy.newProxyInstance(LookAlikes.class.getClassLoader(), face, (it, m, a) -> null);
    }
    Runnable lambda = () -> take(Thread.currentThread().getName() + " is done");
    Object[] objects = {new Object(), new int[0], lambda};
    take(objects);
    take("has " + Arrays.toString(objects));
    take("Object@" + System.identityHashCode(objects[0]));
    take(proxy.getClass());
    take("made " + proxy.getClass().getName());
    Thread thread = new Thread(lambda, "pool-" + run + "-thread-" + run);
    thread.start();
    thread.join();
  }

  public static void main(String[] arguments) throws InterruptedException {
    int run = Integer.parseInt(arguments[1]);
    if (arguments[0].equals("meant")) {
      takeAll(meant(run));
    } else if (arguments[0].equals("partial")) {
      takeAll(partial(run));
      login("pw" + run);
    } else {
      // Shifts the identities of the objects to come.
      for (int index = 0; index < run; index++) {
        count += new Object().hashCode() == 0 ? 1 : 0;
      }
      takeByChance(run);
    }
    System.out.println(count);
  }
}
