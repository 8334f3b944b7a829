package dev.calltape.gradle;

import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.file.Directory;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.JavaExec;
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
                          ForkSettings.only(
                              isEnabled, () -> tools.map(it -> it.file(UnpackTools.LISTENERS)));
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
              weave.getOwnJars().from((Callable<Object>) () -> ForkSettings.projectJars(project));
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

  private static <T extends Task & JavaForkOptions> ForkSettings attach(
      T task, CalltapeOptions shared, CalltapeOptions own, Provider<Directory> tools) {
    ForkSettings settings = ForkSettings.of(task.getProject(), own.getEnabled(), tools);
    settings.getOptions().putAll(shared.getOptions());
    settings.getOptions().putAll(own.getOptions());
    settings.getOptions().putAll(commandLineOptions(task.getProject()));
    RecordedRun.attach(task, settings);
    return settings;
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
    options.remove("version");
    return options;
  }
}
