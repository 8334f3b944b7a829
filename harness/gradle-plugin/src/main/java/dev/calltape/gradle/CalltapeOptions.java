package dev.calltape.gradle;

import java.util.Arrays;
import java.util.Collection;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.gradle.api.provider.MapProperty;
import org.gradle.api.provider.Property;

/**
 * The {@code calltape} block of a project, or of one {@code Test} or {@code JavaExec} task. A
 * task's wins over its project's.
 */
public abstract class CalltapeOptions {
  /**
   * Whether to record. By default that is so with {@code -Pcalltape}. A {@code JavaExec} task does
   * not follow its project's block.
   */
  public abstract Property<Boolean> getEnabled();

  /**
   * {@code failed}, the default, keeps a JVM's tape unless it is known to have passed. {@code all}
   * keeps every tape.
   */
  public abstract Property<String> getKeepTapes();

  /** Options of the agent, by name. */
  public abstract MapProperty<String, String> getOptions();

  /**
   * Sets an option of the agent, such as {@code option("max-depth", 50)}. Several values, or a
   * collection, make a list.
   */
  public void option(String name, Object... values) {
    getOptions().put(name, asList(values));
  }

  static String asList(Object... values) {
    Stream<?> items =
        Arrays.stream(values)
            .flatMap(
                value ->
                    value instanceof Collection
                        ? ((Collection<?>) value).stream()
                        : Stream.of(value));
    return items.map(String::valueOf).collect(Collectors.joining(","));
  }
}
