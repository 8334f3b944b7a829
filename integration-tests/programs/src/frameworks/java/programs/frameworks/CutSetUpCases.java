package programs.frameworks;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests that spend no budget themselves, and fail after set-up that did. */
public final class CutSetUpCases {
  private CutSetUpCases() {}

  static int square(int number) {
    return number == 200 ? -1 : number * number;
  }

  static int[] squares() {
    int[] squares = new int[300];
    for (int number = 0; number < squares.length; number++) {
      squares[number] = square(number);
    }
    return squares;
  }

  /** It is none of the own classes where it comes from a jar. */
  static final class Library {
    static int sum() {
      int sum = 0;
      for (int number = 0; number < 100; number++) {
        sum += twice(number);
      }
      return sum;
    }

    static int twice(int number) {
      return 2 * number;
    }

    static void rest() {}

    static void warmUp() {
      sum();
      rest();
    }
  }

  static final class Table {
    static final int[] SQUARES = squares();
  }

  @TestMethodOrder(MethodOrderer.MethodName.class)
  static class Initialised {
    @Test
    void first() {
      assertEquals(4, Table.SQUARES[2]);
    }

    @Test
    void second() {
      assertEquals(40_000, Table.SQUARES[200]);
    }

    @ParameterizedTest(name = "entry {0}")
    @ValueSource(ints = {2, 200})
    void third(int number) {
      assertEquals(number * number, Table.SQUARES[number]);
    }
  }

  /** A short {@code max-age} drops the test that has run the initialiser. */
  @TestMethodOrder(MethodOrderer.MethodName.class)
  static class Aged {
    @Test
    void early() {
      assertEquals(4, Table.SQUARES[2]);
    }

    @Test
    void idle() throws InterruptedException {
      Thread.sleep(8000);
    }

    @Test
    void late() {
      assertEquals(40_000, Table.SQUARES[200]);
    }
  }

  static class Prepared {
    static int[] squares = {};

    @BeforeAll
    static void prepare() {
      squares = squares();
    }

    @Test
    void prepared() {
      assertEquals(40_000, squares[200]);
    }
  }

  /** Only calls within a library are counted. */
  static class Unrelated {
    static final int SUM = Library.sum();

    @BeforeAll
    static void prepare() {
      Library.sum();
    }

    @Test
    void unrelated() {
      Cases.parse("unrelated");
    }
  }

  /** Own code makes one call of a library's method, whose budget the library has spent. */
  static class Direct {
    static {
      Library.warmUp();
      Library.twice(7);
    }

    @BeforeAll
    static void initialise() {}

    @Test
    void direct() {
      Cases.parse("direct");
    }
  }
}
