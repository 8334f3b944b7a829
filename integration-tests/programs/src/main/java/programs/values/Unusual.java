package programs.values;

import java.util.Collections;
import java.util.EnumMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Secrets that go by unusual names, and values that cannot be recorded whole. */
public final class Unusual {
  enum Setting {
    PASSWORD,
    COLOUR
  }

  private Unusual() {}

  public static void main(String[] args) {
    Throwable chain = new Error("the root");
    for (int depth = 0; depth < 12; depth++) {
      chain = new Error("wrapped", chain);
    }
    take(chain);
    take(new ConcurrentLinkedQueue<>(Collections.nCopies(150, 1)));
    for (Setting key : Setting.values()) {
      String value = key == Setting.PASSWORD ? "canary" : "teal";
      take(Collections.singletonMap(key, value));
      take(new EnumMap<>(Collections.singletonMap(key, value)));
      put(key, value);
    }
    clientSecret("canary");
  }

  static void take(Object value) {}

  static void put(Object key, String value) {}

  static void clientSecret(String text) {}
}
