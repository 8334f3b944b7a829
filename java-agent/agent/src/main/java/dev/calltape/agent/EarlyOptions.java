package dev.calltape.agent;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.PropertyPermission;

/**
 * The few options that are needed before the native library, which parses and checks them all, is
 * loaded.
 */
final class EarlyOptions {
  private final Map<String, String> values = new HashMap<>();

  final String argument;

  EarlyOptions(String argument) {
    this.argument = argument;
    for (String setting : unquoted(argument).split(";", -1)) {
      String[] parts = setting.split("=", 2);
      values.put(letters(parts[0]), parts.length == 2 ? unquoted(parts[1]) : "");
    }
    // Reading the properties takes a permission, which an agent that is off does without.
    if (!isOff()) {
      Map<String, String> overriding = new HashMap<>(values);
      readProperties();
      values.putAll(overriding);
    }
  }

  private void readProperties() {
    if (Permissions.areChecked()) {
      Permissions.require(new PropertyPermission("*", "read,write"));
    }
    for (String prefix : new String[] {"ulyp.", "calltape."}) {
      for (String key : System.getProperties().stringPropertyNames()) {
        if (key.regionMatches(true, 0, prefix, 0, prefix.length())) {
          values.put(
              letters(key.substring(prefix.length())), unquoted(System.getProperty(key, "")));
        }
      }
    }
  }

  boolean isOff() {
    return values.containsKey("off")
        && Arrays.asList("", "true", "on", "yes", "1")
            .contains(get("off").toLowerCase(Locale.ROOT));
  }

  /** The value, or the empty string. */
  String get(String name) {
    return values.getOrDefault(letters(name), "");
  }

  private static String letters(String name) {
    return name.trim().toLowerCase(Locale.ROOT).replace("-", "").replace("_", "").replace(".", "");
  }

  private static String unquoted(String value) {
    String text = value.trim();
    boolean isQuoted =
        text.length() > 1
            && "\"'".indexOf(text.charAt(0)) >= 0
            && text.endsWith(text.substring(0, 1));
    return isQuoted ? text.substring(1, text.length() - 1).trim() : text;
  }
}
