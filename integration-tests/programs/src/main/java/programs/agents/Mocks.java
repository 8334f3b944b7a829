package programs.agents;

import java.util.function.IntSupplier;
import org.mockito.MockedConstruction;
import org.mockito.MockedStatic;
import org.mockito.Mockito;

/** Calls each kind of Mockito's mocks within {@link #ask}, and prints the method and the result. */
public final class Mocks {
  static final class Bank {
    int fee = 1;

    static int rate() {
      return 5;
    }

    int balance() {
      return 10 - fee;
    }

    int factorial(int number) {
      return number < 2 ? 1 : number * factorial(number - 1);
    }
  }

  abstract static class Meter {
    int read() {
      return 6;
    }
  }

  public static void main(String[] args) {
    Bank mock = Mockito.mock(Bank.class);
    Mockito.when(mock.balance()).thenReturn(99);
    ask(() -> say("balance", mock.balance()));
    Mockito.verify(mock).balance();

    Meter meter = Mockito.mock(Meter.class);
    Mockito.when(meter.read()).thenReturn(3).thenThrow(new IllegalStateException());
    ask(() -> say("read", meter.read()));
    ask(() -> readBroken(meter));

    IntSupplier ofTheJdk = Mockito.mock(IntSupplier.class);
    Mockito.when(ofTheJdk.getAsInt()).thenReturn(4);
    ask(() -> say("getAsInt", ofTheJdk.getAsInt()));

    Bank spy = askForSpy(new Bank());
    Mockito.doReturn(100).when(spy).factorial(2);
    ask(() -> say("balance", spy.balance()));
    ask(() -> say("factorial", spy.factorial(4)));
    // The real method has made these two calls as well.
    System.out.println("factorial " + spy.factorial(3));
    System.out.println("factorial " + spy.factorial(2));

    try (MockedStatic<Bank> statics = Mockito.mockStatic(Bank.class)) {
      statics.when(Bank::rate).thenReturn(7).thenCallRealMethod();
      ask(() -> say("rate", Bank.rate()));
      ask(() -> say("rate", Bank.rate()));
    }
    try (MockedConstruction<Bank> constructions = Mockito.mockConstruction(Bank.class)) {
      Bank made = new Bank();
      Mockito.when(constructions.constructed().get(0).balance()).thenReturn(8);
      ask(() -> say("balance", made.balance()));
      ask(() -> say("balance", new Bank().balance()));
    }
    ask(() -> say("balance", new Bank().balance()));
  }

  static Bank askForSpy(Bank bank) {
    return Mockito.spy(bank);
  }

  static void ask(Runnable question) {
    question.run();
  }

  private static void readBroken(Meter meter) {
    try {
      meter.read();
    } catch (IllegalStateException stubbed) {
      System.out.println("read threw");
    }
  }

  private static void say(String method, int result) {
    System.out.println(method + " " + result);
  }
}
