package programs.servers;

import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;

/** What each server does for {@code /orders/ID}. Each step takes the id. */
final class Orders {
  private Orders() {}

  static int idOf(String path) {
    return Integer.parseInt(path.replaceAll("\\?.*", "").substring("/orders/".length()));
  }

  static int accept(int id) {
    return id;
  }

  static int load(int id) {
    if (id % 10 == 0) {
      throw new IllegalStateException("order " + id + " is broken");
    }
    return id % 10 == 1 ? 404 : 200;
  }

  /** Gives the status. */
  static int price(int id) {
    try {
      return load(id);
    } catch (IllegalStateException e) {
      return 500;
    }
  }

  static int answer(int id, int status) {
    return status;
  }

  /** Frameworks bind a request's values by them. */
  private static void checkNames() {
    for (Method method : Orders.class.getDeclaredMethods()) {
      if (method.getParameterCount() > 0 && !method.getParameters()[0].isNamePresent()) {
        System.out.println(method.getName() + " has lost the names of its parameters");
      }
    }
  }

  /** Says the port, and ends the JVM once the file {@code stop} is there. */
  static void serveOn(int port) throws InterruptedException, IOException {
    System.out.println("port " + port + " is open");
    while (!Files.exists(Path.of("stop"))) {
      checkNames();
      Thread.sleep(20);
    }
    checkNames();
    System.exit(0);
  }
}
