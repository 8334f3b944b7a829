package programs.agents;

import org.mockito.MockedConstruction;
import org.mockito.MockedStatic;
import org.mockito.Mockito;

/** Mocks a final class, a static method and a constructor, and spies on a real object. */
public final class Mocks {
  static final class Bank {
    int fee = 1;

    static String name() {
      return "real";
    }

    int balance() {
      return 10 - fee;
    }
  }

  public static void main(String[] args) {
    Bank mock = Mockito.mock(Bank.class);
    Mockito.when(mock.balance()).thenReturn(99);
    Bank spy = Mockito.spy(new Bank());
    System.out.println(report(mock) + report(spy));
    Mockito.verify(mock).balance();
    Mockito.verify(spy).balance();
    Mockito.verifyNoMoreInteractions(mock, spy);
    try (MockedStatic<Bank> statics = Mockito.mockStatic(Bank.class);
        MockedConstruction<Bank> constructions = Mockito.mockConstruction(Bank.class)) {
      statics.when(Bank::name).thenReturn("mocked");
      System.out.println(report(new Bank()) + constructions.constructed().size());
    }
  }

  static String report(Bank bank) {
    return Bank.name() + " " + bank.balance() + ";";
  }
}
