package programs.agents;

import org.mockito.Mockito;

/** Uses a real object of a class that Mockito has rewritten. */
public final class OnceMocked {
  static final class Door {
    int opened = 1;

    int enter(String user, String password, int first, int second) {
      int count = opened + second;
      return count;
    }
  }

  public static void main(String[] args) {
    Mockito.reset(Mockito.mock(Door.class));
    ask(new Door());
  }

  static void ask(Door door) {
    door.enter("ann", "mocked-canary", 5, 5);
  }
}
