package programs.ahead;

import java.util.Arrays;

/** Runs the class that its first argument names, so that one native image serves all tests. */
public final class Launcher {
  public static void main(String[] args) throws ReflectiveOperationException {
    Object rest = Arrays.copyOfRange(args, 1, args.length);
    Class.forName(args[0]).getMethod("main", String[].class).invoke(null, rest);
  }
}
