package screens.failing;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

/** As in a library's own tests, all of the code is own. */
class ParserTest {
  static final class Scanner {
    private final String text;
    private int position;

    Scanner(String text) {
      this.text = text;
    }

    char peek() {
      return position < text.length() ? text.charAt(position) : '$';
    }

    boolean take(char wanted) {
      skipSpaces();
      boolean isThere = peek() == wanted;
      position += isThere ? 1 : 0;
      return isThere;
    }

    void expect(char wanted) {
      if (!take(wanted)) {
        throw new IllegalArgumentException("expected " + wanted + " at " + position);
      }
    }

    int number() {
      skipSpaces();
      int value = 0;
      while (Character.isDigit(peek())) {
        value = value * 10 + peek() - '0';
        position++;
      }
      return value;
    }

    private void skipSpaces() {
      while (peek() == ' ') {
        position++;
      }
    }
  }

  static final class Parser {
    private final Scanner scanner;

    Parser(String text) {
      scanner = new Scanner(text);
    }

    int sum() {
      int value = product();
      while (scanner.take('+')) {
        value += product();
      }
      return value;
    }

    private int product() {
      int value = atom();
      while (scanner.take('*')) {
        value *= atom();
      }
      return value;
    }

    private int atom() {
      if (!scanner.take('(')) {
        return scanner.number();
      }
      int value = sum();
      scanner.expect(')');
      return value;
    }
  }

  static String normalise(String source) {
    return unify(source.strip());
  }

  private static String unify(String source) {
    return source.replace('×', '*').replace('[', '(');
  }

  // Shows: expect(wanted: ')') threw IllegalArgumentException*
  @Test
  void tabsAreSpaces() {
    String nested = "(1 + ".repeat(25) + "2\t" + ")".repeat(25);
    assertEquals(87, new Parser("3 * 2 + ".repeat(10) + nested).sum());
  }

  // Shows: unify(source: "1 + 1 + *
  @Test
  void bracketsBecomeParentheses() {
    String start = "1 + ".repeat(35);
    assertEquals(start + "2 * (3 + 4)", normalise(start + "2 × [3 + 4] "));
  }
}
