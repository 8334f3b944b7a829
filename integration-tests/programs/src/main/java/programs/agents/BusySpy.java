package programs.agents;

import org.mockito.Mockito;

/** Calls one method of a spy 500 times. */
public final class BusySpy {
  public static void main(String[] args) {
    ask(Mockito.spy(new Counter()));
  }

  static void ask(Counter counter) {
    for (int i = 0; i < 500; i++) {
      counter.next(i);
    }
  }

  static final class Counter {
    int next(int number) {
      return number + 1;
    }
  }
}
