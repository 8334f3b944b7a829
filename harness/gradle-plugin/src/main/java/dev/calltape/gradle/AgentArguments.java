package dev.calltape.gradle;

import java.io.File;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.gradle.api.InvalidUserDataException;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.provider.MapProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.process.CommandLineArgumentProvider;

/**
 * The flags that attach the agent to a forked JVM. A task that records is never up to date or
 * cached, and one that does not has no input here that depends on where the project lies.
 */
public abstract class AgentArguments implements CommandLineArgumentProvider {
  private static final String SIZE_BOUND = "1g";

  @Input
  public abstract Property<Boolean> getEnabled();

  /** The directory that {@link UnpackTools} fills. Empty unless the task records. */
  @InputFiles
  @PathSensitive(PathSensitivity.RELATIVE)
  public abstract ConfigurableFileCollection getTools();

  /** Absent for a task that runs no tests. */
  @Internal
  public abstract Property<String> getKeepTapes();

  @Internal
  public abstract MapProperty<String, String> getOptions();

  @Internal
  public abstract DirectoryProperty getTapes();

  /** Outside all directories of tapes, since reading commands search those to any depth. */
  @Internal
  public abstract DirectoryProperty getLastFailedTapes();

  /** The jars of the build's own projects. */
  @Internal
  public abstract ConfigurableFileCollection getOwnJars();

  @Override
  public Iterable<String> asArguments() {
    if (!getEnabled().get()) {
      return Collections.emptyList();
    }
    File tools = getTools().getSingleFile();
    Map<String, String> options = new LinkedHashMap<>();
    options.put("file", getTapes().get() + File.separator);
    options.put("ownjars", getOwnJars().filter(File::isFile).getAsPath());
    options.put("command", new File(tools, UnpackTools.COMMAND).getPath());
    if (getKeepTapes().isPresent()) {
      String kept = getKeepTapes().get().trim().toLowerCase(Locale.ROOT);
      if (!kept.equals("all") && !kept.equals("failed")) {
        throw new InvalidUserDataException(
            "calltape.keepTapes must be 'all' or 'failed', not '" + getKeepTapes().get() + "'");
      }
      options.put("tests", "true");
      options.put("keeptapes", kept);
      options.put("quiet", String.valueOf(kept.equals("failed")));
      options.put("maxsize", kept.equals("failed") ? SIZE_BOUND : "none");
    }

    List<String> flags =
        new ArrayList<>(Collections.singleton("-javaagent:" + new File(tools, UnpackTools.AGENT)));
    Map<String, String> given = new LinkedHashMap<>();
    getOptions()
        .get()
        .forEach((name, value) -> given.put(letters(name), "-Dcalltape." + name + "=" + value));
    options.keySet().removeAll(given.keySet());
    options.forEach((name, value) -> flags.add("-Dcalltape." + name + "=" + value));
    flags.addAll(given.values());
    return flags;
  }

  /** The agent takes {@code max-depth} and {@code maxDepth} for one name. */
  private static String letters(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[-_.]", "");
  }
}
