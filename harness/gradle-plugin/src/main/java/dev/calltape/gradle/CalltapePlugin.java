package dev.calltape.gradle;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.artifacts.component.ProjectComponentIdentifier;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.Directory;
import org.gradle.api.file.FileCollection;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.JavaExec;
import org.gradle.api.tasks.SourceSet;
import org.gradle.api.tasks.SourceSetContainer;
import org.gradle.api.tasks.testing.Test;
import org.gradle.process.JavaForkOptions;

/**
 * The plugin {@code dev.calltape}. It records the tests of {@code Test} tasks, and the {@code main}
 * of {@code JavaExec} tasks. In a Java project it adds a {@link Weave} task.
 */
public final class CalltapePlugin implements Plugin<Project> {
  private static final String NAME = "calltape";

  @Override
  public void apply(Project project) {
    Provider<Boolean> isAsked =
        project
            .getProviders()
            .gradleProperty(NAME)
            .map(value -> !value.trim().matches("(?i)false|no|off|0"))
            .orElse(false);
    CalltapeOptions shared = project.getExtensions().create(NAME, CalltapeOptions.class);
    shared.getEnabled().convention(isAsked);
    shared
        .getKeepTapes()
        .convention(project.getProviders().gradleProperty("calltape.keepTapes").orElse("failed"));
    // In a Groovy script, -Pcalltape would otherwise hide the extension from `calltape.enabled =
    // …`.
    if (project.getExtensions().getExtraProperties().has(NAME)) {
      project.getExtensions().getExtraProperties().set(NAME, shared);
    }
    Provider<Directory> tools =
        project
            .getTasks()
            .register(
                "unpackCalltape",
                UnpackTools.class,
                task ->
                    task.getDirectory()
                        .set(project.getLayout().getBuildDirectory().dir("calltape-tools")))
            .flatMap(UnpackTools::getDirectory);

    project
        .getTasks()
        .withType(Test.class)
        .configureEach(
            test -> {
              CalltapeOptions own = test.getExtensions().create(NAME, CalltapeOptions.class);
              own.getEnabled().convention(shared.getEnabled());
              own.getKeepTapes().convention(shared.getKeepTapes());
              attach(test, shared, own, tools).getKeepTapes().set(own.getKeepTapes());
            });
    // Last, since a build script may set a task's class path.
    project.afterEvaluate(
        ignored ->
            project
                .getTasks()
                .withType(Test.class)
                .configureEach(
                    test -> {
                      Provider<Boolean> isEnabled =
                          test.getExtensions().getByType(CalltapeOptions.class).getEnabled();
                      Callable<Object> listeners =
                          () ->
                              isEnabled.get()
                                  ? tools.map(directory -> directory.file(UnpackTools.LISTENERS))
                                  : Collections.emptyList();
                      test.setClasspath(project.files(test.getClasspath(), listeners));
                    }));
    project
        .getTasks()
        .withType(JavaExec.class)
        .configureEach(
            exec -> {
              // A build's generators and other helpers are JavaExec tasks too, so only one that is
              // asked for by name is recorded.
              boolean isNamed =
                  project.getGradle().getStartParameter().getTaskNames().stream()
                      .anyMatch(name -> (":" + name).endsWith(":" + exec.getName()));
              CalltapeOptions own = exec.getExtensions().create(NAME, CalltapeOptions.class);
              own.getEnabled().convention(isAsked.map(asked -> asked && isNamed));
              attach(exec, shared, own, tools);
            });
    configureWeaving(project, shared, tools);
  }

  private static void configureWeaving(
      Project project, CalltapeOptions shared, Provider<Directory> tools) {
    project
        .getTasks()
        .withType(Weave.class)
        .configureEach(
            weave -> {
              weave.getTools().set(tools);
              weave.getOwnJars().from((Callable<Object>) () -> projectJars(project));
              weave.getProjectOptions().putAll(shared.getOptions());
              weave.getCommandLineOptions().putAll(commandLineOptions(project));
              weave
                  .getDirectory()
                  .convention(
                      project.getLayout().getBuildDirectory().dir("woven/" + weave.getName()));
            });
    project
        .getPluginManager()
        .withPlugin(
            "java",
            ignored ->
                project
                    .getTasks()
                    .register(
                        "weaveCalltape",
                        Weave.class,
                        weave -> {
                          SourceSetContainer sourceSets =
                              project.getExtensions().getByType(SourceSetContainer.class);
                          weave.setGroup("build");
                          weave.setDescription(
                              "Weaves the runtime class path, to record with no agent.");
                          weave
                              .getClasspath()
                              .from(sourceSets.getByName("main").getRuntimeClasspath());
                        }));
  }

  private static <T extends Task & JavaForkOptions> AgentArguments attach(
      T task, CalltapeOptions shared, CalltapeOptions own, Provider<Directory> tools) {
    Project project = task.getProject();
    AgentArguments arguments = project.getObjects().newInstance(AgentArguments.class);
    arguments.getEnabled().set(own.getEnabled());
    arguments
        .getTools()
        .from((Callable<Object>) () -> own.getEnabled().get() ? tools : Collections.emptyList());
    arguments
        .getOwnJars()
        .from(
            (Callable<Object>)
                () -> own.getEnabled().get() ? projectJars(project) : Collections.emptyList());
    arguments
        .getTapes()
        .set(project.getLayout().getBuildDirectory().dir(NAME + "/" + task.getName()));
    arguments
        .getLastFailedTapes()
        .set(project.getLayout().getBuildDirectory().dir(NAME + "-last-failed/" + task.getName()));
    arguments.getOptions().putAll(shared.getOptions());
    arguments.getOptions().putAll(own.getOptions());
    arguments.getOptions().putAll(commandLineOptions(project));
    task.getJvmArgumentProviders().add(arguments);

    Provider<Boolean> isEnabled = arguments.getEnabled();
    task.getOutputs().upToDateWhen(ignored -> !isEnabled.get());
    task.getOutputs()
        .doNotCacheIf("Calltape records it, and tapes hold secrets", ignored -> isEnabled.get());
    RecordedRun.surround(task, arguments);
    return arguments;
  }

  /** From properties such as {@code -Pcalltape.max-depth=50}. */
  private static Provider<Map<String, String>> commandLineOptions(Project project) {
    return project
        .getProviders()
        .gradlePropertiesPrefixedBy(NAME + ".")
        .map(CalltapePlugin::agentOptions);
  }

  private static Map<String, String> agentOptions(Map<String, String> properties) {
    Map<String, String> options = new TreeMap<>();
    properties.forEach((name, value) -> options.put(name.substring(NAME.length() + 1), value));
    options.remove("keepTapes");
    return options;
  }

  private static FileCollection projectJars(Project project) {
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
