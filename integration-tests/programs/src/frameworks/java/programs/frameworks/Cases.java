package programs.frameworks;

import java.util.ArrayList;
import java.util.List;

/** What the programs that run tests share. */
final class Cases {
  private Cases() {}

  /** The call that each failure must leave on the tape. */
  static int parse(String text) {
    return Integer.parseInt(text);
  }

  /** Shows which test a piece of code is recorded under. */
  static void step(String name) {}

  static Class<?>[] nestedIn(Class<?> outer, String[] names) throws ClassNotFoundException {
    List<Class<?>> classes = new ArrayList<>();
    for (String name : names) {
      classes.add(Class.forName(outer.getName() + "$" + name, false, outer.getClassLoader()));
    }
    return classes.toArray(new Class<?>[0]);
  }

  /** As in a build tool's worker, the exit status does not tell how the tests went. */
  static void runAndSurvive(Runnable tests) {
    try {
      tests.run();
    } catch (RuntimeException thrown) {
      System.out.println("the run threw " + thrown.getClass());
    }
    switch (System.getProperty("afterwards", "")) {
      case "exit":
        System.exit(3);
        break;
      case "halt":
        Runtime.getRuntime().halt(3);
        break;
      case "throw":
        parse("afterwards");
        break;
      default:
        break;
    }
  }
}
