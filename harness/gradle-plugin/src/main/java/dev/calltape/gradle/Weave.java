package dev.calltape.gradle;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import javax.inject.Inject;
import org.gradle.api.DefaultTask;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.Directory;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.FileCollection;
import org.gradle.api.file.ProjectLayout;
import org.gradle.api.provider.MapProperty;
import org.gradle.api.tasks.Classpath;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.InputDirectory;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.OutputDirectory;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.api.tasks.TaskAction;
import org.gradle.process.ExecOperations;
import org.gradle.work.DisableCachingByDefault;

/**
 * Runs {@code calltape weave} on a class path, so that the program records with no agent: on a JVM
 * or as a native image.
 */
@DisableCachingByDefault(because = "It writes a copy of every library")
@SuppressWarnings("JavaxInjectOnAbstractMethod") // Gradle implements them.
public abstract class Weave extends DefaultTask {
  /** What is woven. A directory that the option {@code collect} has filled may be added. */
  @Classpath
  public abstract ConfigurableFileCollection getClasspath();

  /** They win over the project's, and are the defaults of the woven program. */
  @Input
  public abstract MapProperty<String, String> getOptions();

  /** By default {@code build/woven/TASK}. */
  @OutputDirectory
  public abstract DirectoryProperty getDirectory();

  /** The woven copies in their order, then the runtime. What uses it depends on this task. */
  @Internal
  public FileCollection getWovenClasspath() {
    return getLayout().files(getDirectory().map(Weave::listedIn));
  }

  /** As {@link CalltapeOptions#option}. */
  public void option(String name, Object... values) {
    getOptions().put(name, CalltapeOptions.asList(values));
  }

  @Input
  protected abstract MapProperty<String, String> getProjectOptions();

  @Input
  protected abstract MapProperty<String, String> getCommandLineOptions();

  /** The jars of the build's own projects. */
  @Internal
  protected abstract ConfigurableFileCollection getOwnJars();

  @InputDirectory
  @PathSensitive(PathSensitivity.RELATIVE)
  protected abstract DirectoryProperty getTools();

  @Inject
  protected abstract ProjectLayout getLayout();

  @Inject
  protected abstract ExecOperations getProcesses();

  @TaskAction
  public void weave() {
    List<Object> command = new ArrayList<>();
    command.add(getTools().file(UnpackTools.COMMAND).get().getAsFile());
    command.addAll(Arrays.asList("weave", "--out", getDirectory().get().getAsFile()));
    command.add("--shared-option=own-jars=" + getOwnJars().filter(File::isFile).getAsPath());
    for (MapProperty<String, String> options :
        Arrays.asList(getProjectOptions(), getOptions(), getCommandLineOptions())) {
      options.get().forEach((name, value) -> command.add("--shared-option=" + name + "=" + value));
    }
    // A source set with no resources has no directory for them.
    command.addAll(getClasspath().filter(File::exists).getFiles());
    getProcesses()
        .exec(
            process -> {
              process.commandLine(command);
              process.environment("JAVA_HOME", System.getProperty("java.home"));
            });
  }

  private static List<File> listedIn(Directory directory) {
    File list = directory.file("calltape-class-path.txt").getAsFile();
    try {
      return Files.readAllLines(list.toPath()).stream()
          .map(name -> directory.file(name).getAsFile())
          .collect(Collectors.toList());
    } catch (IOException e) {
      throw new UncheckedIOException("the woven class path is asked for before it is woven", e);
    }
  }
}
