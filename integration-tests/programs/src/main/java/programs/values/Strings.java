package programs.values;

import java.util.Arrays;
import programs.Expect;

/** Text that is easily garbled, and a string of 100 MB in a heap that has little more. */
public final class Strings {
  public static void main(String[] args) {
    Expect.shows("😀 \0 \ud800 \u001b[31m <b>\"", "\"😀 \\u0000 \\ud800 \\u001b[31m <b>\\\"\"");
    char[] letters = new char[50_000_000];
    Arrays.fill(letters, '€');
    String large = new String(letters);
    for (int round = 0; round < 1000; round++) {
      Expect.shows(large, "\"€€€*€€€…\" (50,000,000 chars)");
    }
  }
}
