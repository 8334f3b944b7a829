package programs.loaders;

import java.util.function.IntSupplier;

/** The class that the programs here load in their own ways. */
public final class Plugin implements IntSupplier {
  int answer = 42;

  @Override
  public int getAsInt() {
    return answer;
  }

  static int runIn(Class<?> copy) throws ReflectiveOperationException {
    return ((IntSupplier) copy.getConstructor().newInstance()).getAsInt();
  }
}
