package dev.calltape.gradle;

import java.io.File;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.gradle.api.InvalidUserDataException;
import org.gradle.api.Project;
import org.gradle.api.artifacts.component.ProjectComponentIdentifier;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.FileCollection;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.MapProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.SourceSet;
import org.gradle.api.tasks.SourceSetContainer;

/** How the JVMs of one task are recorded. Its files are empty unless they are. */
public abstract class ForkSettings {
  public abstract Property<Boolean> getEnabled();

  /** A directory with the layout of the distribution. */
  public abstract ConfigurableFileCollection getTools();

  public abstract Property<String> getKeepTapes();

  public abstract MapProperty<String, String> getOptions();

  public abstract DirectoryProperty getOutputFolder();

  /** The jars of the build's own projects. */
  public abstract ConfigurableFileCollection getOwnJars();

  public abstract ListProperty<String> getRerunWords();

  static ForkSettings of(Project project, Provider<Boolean> isEnabled, Object tools) {
    ForkSettings settings = project.getObjects().newInstance(ForkSettings.class);
    settings.getEnabled().set(isEnabled);
    settings.getOutputFolder().set(project.getLayout().getBuildDirectory());
    settings.getTools().from(only(isEnabled, () -> tools));
    settings.getOwnJars().from(only(isEnabled, () -> projectJars(project)));
    settings
        .getRerunWords()
        .set(
            project.provider(
                () ->
                    isEnabled.get()
                        ? RerunCommand.words(project.getGradle())
                        : Collections.emptyList()));
    return settings;
  }

  static Callable<Object> only(Provider<Boolean> isEnabled, Callable<Object> files) {
    return () -> isEnabled.get() ? files.call() : Collections.emptyList();
  }

  File tool(String path) {
    return new File(getTools().getSingleFile(), path);
  }

  /** Each as {@code NAME=VALUE}. */
  List<String> agentOptions() {
    List<String> options = new ArrayList<>();
    options.add("own-jars=" + getOwnJars().filter(File::isFile).getAsPath());
    if (getKeepTapes().isPresent()) {
      String kept = getKeepTapes().get().trim().toLowerCase(Locale.ROOT);
      if (!kept.equals("all") && !kept.equals("failed")) {
        throw new InvalidUserDataException(
            "calltape.keepTapes must be 'all' or 'failed', not '" + getKeepTapes().get() + "'");
      }
      options.add("keep-tapes=" + kept);
    }
    getOptions().get().forEach((name, value) -> options.add(name + "=" + value));
    return options;
  }

  static FileCollection projectJars(Project project) {
    ConfigurableFileCollection jars = project.files();
    SourceSetContainer sourceSets = project.getExtensions().findByType(SourceSetContainer.class);
    for (SourceSet sourceSet :
        sourceSets == null ? Collections.<SourceSet>emptySet() : sourceSets) {
      jars.from(
          project
              .getConfigurations()
              .getByName(sourceSet.getRuntimeClasspathConfigurationName())
              .getIncoming()
              .artifactView(
                  view ->
                      view.lenient(true)
                          .componentFilter(ProjectComponentIdentifier.class::isInstance))
              .getFiles());
    }
    return jars;
  }
}
