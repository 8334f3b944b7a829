package bugs;

import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

/** A check with several ways to say no takes one of them on a local that is off by one. */
class VersionTest {
  static boolean isVersion(String text) {
    if (text.isEmpty()) {
      return false;
    }
    int dot = text.indexOf('.');
    if (dot <= 0) {
      return false;
    }
    int digitsAfter = text.length() - dot - 2;
    if (digitsAfter < 1) {
      return false;
    }
    if (text.indexOf('.', dot + 1) >= 0) {
      return false;
    }
    return text.chars().allMatch(letter -> letter == '.' || Character.isDigit(letter));
  }

  @Test
  void oneDigitOnEachSideIsEnough() {
    assertTrue(isVersion("3.14"));
    assertTrue(isVersion("2.7"));
  }
}
