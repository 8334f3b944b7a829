package programs.values;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;

/**
 * Causes, suppressed exceptions, an own exception's fields, the line that threw and the one that
 * caught.
 */
public final class Exceptions {
  static final class Refused extends Exception {
    final int status;

    Refused(int status, Throwable cause) {
      super("refused", cause);
      this.status = status;
    }
  }

  static final class Door implements AutoCloseable {
    @Override
    public void close() throws IOException {
      throw new IOException("stuck");
    }
  }

  public static void main(String[] args) {
    try (Door door = new Door()) {
      enter(door, "x");
    } catch (Refused | IOException e) {
      report(e);
    }
    report(new InvocationTargetException(new Error()));
  }

  static int enter(Door door, String code) throws Refused {
    try {
      return Integer.parseInt(code);
    } catch (NumberFormatException e) {
      throw new Refused(403, e);
    }
  }

  static void report(Exception e) {
    System.out.println(e);
  }
}
