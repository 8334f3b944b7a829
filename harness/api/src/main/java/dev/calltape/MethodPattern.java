package dev.calltape;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** The agent's patterns for methods, but for supertypes, which a tape does not know. */
final class MethodPattern implements Predicate<Call> {
  private final List<Pattern> included = new ArrayList<>();
  private final List<Pattern> excluded = new ArrayList<>();

  MethodPattern(String patterns) {
    for (String item :
        patterns
            .replaceAll("\\([^)]*\\)", "")
            .replace("::", ".")
            .replace('#', '.')
            .split(",", -1)) {
      String name = item.trim().replaceFirst("^-\\s*", "");
      if (!name.matches("[^\\s(){}|^+;=]+")) {
        throw new IllegalArgumentException(
            "\"" + patterns + "\" is not a list of patterns such as Cart.add or com.acme.**.get*");
      }
      (item.trim().startsWith("-") ? excluded : included).add(compile(name));
    }
  }

  @Override
  public boolean test(Call call) {
    String name = call.getClassName().replace('$', '.') + ":" + call.getMethodName();
    Predicate<Pattern> matches = pattern -> pattern.matcher(name).matches();
    return (included.isEmpty() || included.stream().anyMatch(matches))
        && excluded.stream().noneMatch(matches);
  }

  /** A class without a package may be in any, and a wildcard matches no constructor. */
  private static Pattern compile(String name) {
    int dot = name.lastIndexOf('.');
    String type =
        dot < 0 ? "**" : name.endsWith(".**") ? name : name.substring(0, dot).replace('$', '.');
    String method = name.substring(dot + 1);
    return Pattern.compile(
        regex(type.contains(".") ? type : "**." + type)
            + (method.startsWith("<") ? ":" : ":(?!<)")
            + regex(method));
  }

  private static String regex(String glob) {
    return Pattern.quote(glob)
        .replace("**.", "\\E(.{0,}\\.){0,1}\\Q")
        .replace("**", "\\E.{0,}\\Q")
        .replace("*", "\\E[^.]{0,}\\Q")
        .replace("?", "\\E[^.]\\Q");
  }
}
