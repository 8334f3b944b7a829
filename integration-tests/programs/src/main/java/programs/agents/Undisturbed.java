package programs.agents;

import java.util.Collections;
import java.util.TreeSet;
import java.util.logging.LogManager;

/**
 * The agent must not set up logging, bring a library that shadows the application's, or write to
 * stdout.
 */
public final class Undisturbed {
  public static final class OwnLogManager extends LogManager {}

  public static void main(String[] args) throws Exception {
    System.setProperty("java.util.logging.manager", OwnLogManager.class.getName());
    System.out.println(LogManager.getLogManager().getClass());
    System.out.println(
        Collections.list(ClassLoader.getSystemResources("net/bytebuddy/ByteBuddy.class")));
    System.out.println(new TreeSet<>(System.getProperties().stringPropertyNames()));
    for (int bits = 0; bits < 256; bits++) {
      System.out.write(bits);
    }
    System.out.flush();
  }
}
