package programs.values;

import java.util.AbstractMap;
import java.util.Collections;
import java.util.HashMap;

/** Says which of its objects are asked for their text. */
public final class Unprinted {
  private final String name;

  private Unprinted(String name) {
    this.name = name;
  }

  public static void main(String[] args) {
    for (String key : new String[] {"password", "colour"}) {
      take(new HashMap<>(Collections.singletonMap(key, new Unprinted("map's " + key))));
      take(new AbstractMap.SimpleEntry<>(key, new Unprinted("entry's " + key)));
    }
  }

  static void take(Object value) {}

  @Override
  public String toString() {
    System.out.println(name);
    return name;
  }
}
