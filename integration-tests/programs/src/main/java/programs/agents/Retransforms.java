package programs.agents;

import java.lang.instrument.Instrumentation;

/** Its own agent. It has a class retransformed ten times while one of that class's methods runs. */
public final class Retransforms {
  private static Instrumentation instrumentation;

  public static void premain(String argument, Instrumentation given) {
    instrumentation = given;
  }

  public static void main(String[] args) throws Exception {
    for (int round = 0; round < 10; round++) {
      instrumentation.retransformClasses(Retransforms.class);
      step();
    }
  }

  static void step() {}
}
