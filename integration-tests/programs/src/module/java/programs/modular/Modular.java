package programs.modular;

import java.lang.reflect.Field;

/** The agent must open nothing of the JDK to a named module. */
public final class Modular {
  public static void main(String[] args) throws NoSuchFieldException {
    System.out.println(
        Modular.class.getModule().getName()
            + " can open String: "
            + canOpen(String.class.getDeclaredField("value")));
  }

  static boolean canOpen(Field field) {
    return field.trySetAccessible();
  }
}
