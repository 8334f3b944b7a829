package dev.calltape.gradle;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.gradle.StartParameter;
import org.gradle.api.invocation.Gradle;

/** The command that started the build. A daemon is told only what that meant, and not its words. */
final class RerunCommand {
  private RerunCommand() {}

  /** The last one lacks the value of the option {@code rerun}. */
  static List<String> words(Gradle build) {
    if (build.getParent() != null) {
      return words(build.getParent());
    }
    StartParameter start = build.getStartParameter();
    List<String> words = new ArrayList<>();
    words.add(launcher(build));
    if (start.getProjectDir() != null) {
      words.add("--project-dir=" + start.getProjectDir());
    }
    start.getInitScripts().forEach(script -> words.add("--init-script=" + script));
    start.getIncludedBuilds().forEach(included -> words.add("--include-build=" + included));
    if (start.isOffline()) {
      words.add("--offline");
    }
    if (start.isContinueOnFailure()) {
      words.add("--continue");
    }
    start.getExcludedTaskNames().forEach(task -> words.add("--exclude-task=" + task));
    words.addAll(start.getTaskNames());
    new TreeMap<>(start.getSystemPropertiesArgs())
        .forEach((name, value) -> words.add(property("-D", name, value)));
    new TreeMap<>(start.getProjectProperties())
        .forEach((name, value) -> words.add(property("-P", name, value)));
    words.add("-Pcalltape.rerun=");
    return words;
  }

  private static String property(String flag, String name, String value) {
    return flag + name + (value.isEmpty() ? "" : "=" + value);
  }

  private static String launcher(Gradle build) {
    StartParameter start = build.getStartParameter();
    File root = build.getRootProject().getProjectDir();
    File wrapper = new File(root, "gradlew");
    if (!wrapper.canExecute()) {
      File home = build.getGradleHomeDir();
      return home == null ? "gradle" : new File(home, "bin/gradle").getPath();
    }
    // With a project's directory, Gradle takes that for the current one.
    boolean isHere = start.getProjectDir() == null && root.equals(start.getCurrentDir());
    return (isHere ? new File(".", "gradlew") : wrapper).getPath();
  }
}
