package dev.calltape.gradle;

import java.io.File;
import org.gradle.api.Project;
import org.gradle.api.tasks.testing.Test;

/**
 * The part of the plugin that {@code calltape test} applies to a project which lacks it. It adds no
 * task and no block, and uses the distribution's files where they lie.
 */
public final class InitScript {
  private InitScript() {}

  public static void recordTests(Project project, File distribution) {
    File listeners = new File(distribution, UnpackTools.LISTENERS);
    project
        .getTasks()
        .withType(Test.class)
        .configureEach(
            test -> {
              RecordedRun.attach(
                  test, ForkSettings.of(project, project.provider(() -> true), distribution));
              test.setClasspath(project.files(test.getClasspath(), listeners));
            });
  }
}
