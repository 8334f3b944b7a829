package programs.limits;

import java.util.Collections;
import java.util.Map;

/** Each secret lies within a value of a call or a write that is past the budget. */
public final class CarriedSecrets {
  /** More than are searched in a row without a new secret. */
  private static final int ROUNDS = 1500;

  static Object current = "";

  public static void main(String[] args) {
    // All have four digits, so that none is hidden for beginning with another.
    int last = 1000 + ROUNDS - 1;
    for (int i = 1000; i <= last; i++) {
      accept(Collections.singletonMap("password", "keyed-canary-" + i));
      load(i);
      current = Collections.singletonMap("secret", "written-canary-" + i);
      fifth(1, 2, 3, 4, Collections.singletonMap("password", "staged-canary-" + i));
    }
    show(
        "keyed-canary-" + last,
        "result-canary-" + last,
        "written-canary-" + last,
        "staged-canary-" + last);
    for (int i = 0; i < 100; i++) {
      send(i == 0 || i == 99 ? "user=ann&password=content-canary-" + i : "blue");
      configure(
          Collections.singletonMap(
              i < 99 ? "colour" : "password", i < 99 ? "blue" : "late-canary-99"));
    }
    for (int i = 0; i < 100; i++) {
      read(i);
    }
    showMore("content-canary-99", "late-canary-99", "read-canary-99");
  }

  static void accept(Object anything) {}

  static Object load(int i) {
    return Collections.singletonMap("apiKey", "result-canary-" + i);
  }

  static void fifth(int a, int b, int c, int d, Object e) {}

  static void send(String body) {}

  static String read(int i) {
    return i == 0 || i == 99 ? "secret=read-canary-" + i : "blue";
  }

  static void configure(Map<String, String> settings) {}

  static void show(String a, String b, String c, String d) {}

  static void showMore(String a, String b, String c) {}
}
