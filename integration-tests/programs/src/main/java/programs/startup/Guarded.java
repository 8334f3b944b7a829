package programs.startup;

import java.security.Permission;
import java.util.Locale;

/**
 * Loads classes under a security manager. Its argument says which one it installs itself: {@code
 * none}, {@code standard}, {@code strict}, or {@code strict-for-a-while}. A second one names a
 * thread to wait for.
 */
public final class Guarded {
  /** Allows nothing, whoever asks. */
  static final class Strict extends SecurityManager {
    static boolean isOn = true;

    @Override
    public void checkPermission(Permission permission) {
      if (isOn) {
        throw new SecurityException("no");
      }
    }

    @Override
    public void checkPermission(Permission permission, Object context) {
      checkPermission(permission);
    }
  }

  static final class Greeter {
    static String greet(String name) {
      return "hello " + name;
    }
  }

  static final class Porter {
    static String seeOff(Visitor visitor) {
      return "goodbye " + visitor.name;
    }
  }

  static final class Visitor {
    final String name = "YOU".toLowerCase(Locale.ROOT);
  }

  public static void main(String[] args) throws InterruptedException {
    if (!args[0].equals("none")) {
      System.setSecurityManager(args[0].equals("standard") ? new SecurityManager() : new Strict());
    }
    System.out.println(Greeter.greet("you"));
    if (args[0].equals("strict-for-a-while")) {
      Strict.isOn = false;
    }
    System.out.println(Porter.seeOff(new Visitor()));
    Thread[] threads = new Thread[100];
    for (int i = args.length > 1 ? Thread.enumerate(threads) : 0; i > 0; i--) {
      if (threads[i - 1].getName().equals(args[1])) {
        threads[i - 1].join();
      }
    }
  }
}
