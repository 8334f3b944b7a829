package dev.calltape.maven;

import java.io.File;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.maven.plugin.Mojo;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.project.MavenProject;
import org.jspecify.annotations.Nullable;

/**
 * An execution of Surefire or Failsafe that Maven has configured. Each of its documented parameters
 * is a field of that name, which has the value that counts, wherever it was set.
 */
final class Surefire {
  private final Mojo mojo;

  Surefire(Mojo mojo) {
    this.mojo = mojo;
  }

  static boolean runsTests(MojoExecution execution) {
    String goal = execution.getArtifactId() + ":" + execution.getGoal();
    return goal.equals("maven-surefire-plugin:test")
        || goal.equals("maven-failsafe-plugin:integration-test");
  }

  boolean isSkipped() throws ReflectiveOperationException {
    for (String name : Arrays.asList("skip", "skipTests", "skipExec", "skipITs")) {
      if (text(name).equals("true")) {
        return true;
      }
    }
    return false;
  }

  void skip() throws ReflectiveOperationException {
    set("skipTests", true);
  }

  /** Before Surefire 3, {@code forkMode} says it too. */
  boolean forks() throws ReflectiveOperationException {
    return !text("forkCount").trim().matches("0+(\\.0*)?C?")
        && !text("forkMode").matches("(?i)never|none");
  }

  ProcessBuilder likenessOfFork(MavenProject project) throws ReflectiveOperationException {
    String line = text("argLine");
    // Surefire replaces these itself, later.
    for (String name : project.getProperties().stringPropertyNames()) {
      line = line.replace("@{" + name + "}", project.getProperties().getProperty(name));
    }
    ProcessBuilder likeness = new ProcessBuilder(line.replaceAll("[\"']", "").split("\\s+", 0));
    variables().forEach((name, it) -> likeness.environment().put(name, it == null ? "" : it));
    return likeness.directory(project.getBasedir());
  }

  void add(List<String> flags, Map<String, String> variables, File jar)
      throws ReflectiveOperationException {
    append("additionalClasspathElements", jar.getPath());

    Map<String, @Nullable String> all = variables();
    all.putAll(variables);
    set("environmentVariables", all);

    Stream<String> quoted = flags.stream().map(Surefire::quoted);
    set("argLine", text("argLine") + " " + quoted.collect(Collectors.joining(" ")));
  }

  /** Surefire 2.12, the default of Maven 3.8, has a list where later ones have an array. */
  private void append(String name, String element) throws ReflectiveOperationException {
    List<Object> all = new ArrayList<>();
    Object given = value(name);
    if (given != null) {
      all.addAll(given instanceof List ? (List<?>) given : Arrays.asList((Object[]) given));
    }
    all.add(element);
    Field field = field(name);
    set(name, field != null && field.getType().isArray() ? all.toArray(new String[0]) : all);
  }

  /** The line has quotes of either kind, and no escapes. */
  private static String quoted(String flag) {
    return flag.matches("[^\\s'\"]*") ? flag : '"' + flag.replace("\"", "\"'\"'\"") + '"';
  }

  private Map<String, @Nullable String> variables() throws ReflectiveOperationException {
    Map<String, @Nullable String> variables = new HashMap<>();
    Map<?, ?> given = (Map<?, ?>) value("environmentVariables");
    if (given != null) {
      given.forEach((name, value) -> variables.put((String) name, (String) value));
    }
    return variables;
  }

  /** Empty if it is not set, or if this release lacks it. */
  private String text(String name) throws ReflectiveOperationException {
    Object value = value(name);
    return value == null ? "" : value.toString();
  }

  private @Nullable Object value(String name) throws ReflectiveOperationException {
    Field field = field(name);
    return field == null ? null : field.get(mojo);
  }

  private void set(String name, Object value) throws ReflectiveOperationException {
    Field field = field(name);
    if (field == null) {
      throw new NoSuchFieldException("this release of Surefire has no " + name);
    }
    field.set(mojo, value);
  }

  private @Nullable Field field(String name) {
    for (Class<?> type = mojo.getClass(); type != null; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (field.getName().equals(name)) {
          field.setAccessible(true);
          return field;
        }
      }
    }
    return null;
  }
}
