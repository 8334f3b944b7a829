package dev.calltape.maven;

import java.io.File;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Properties;
import java.util.TreeSet;
import org.apache.maven.execution.MavenExecutionRequest;
import org.jspecify.annotations.Nullable;

/** The command that started the build. Maven keeps its words only with their quotes lost. */
final class RerunCommand {
  private final List<String> words = new ArrayList<>();

  private RerunCommand() {}

  /** The last one lacks the value of the option {@code rerun}. */
  static List<String> words(MavenExecutionRequest request) {
    RerunCommand command = new RerunCommand();
    command.addLauncher(request);
    command.addFiles(request);
    command.addChoices(request);
    command.words.addAll(request.getGoals());
    Properties properties = request.getUserProperties();
    for (String name : new TreeSet<>(properties.stringPropertyNames())) {
      command.words.add("-D" + name + "=" + properties.getProperty(name));
    }
    command.words.add("-Dcalltape.rerun=");
    return command.words;
  }

  private void addLauncher(MavenExecutionRequest request) {
    File wrapper = new File(request.getMultiModuleProjectDirectory(), "mvnw");
    String home = System.getProperty("maven.home");
    if (wrapper.canExecute()) {
      File here = new File(".", "mvnw");
      words.add(isSame(wrapper, here) ? here.getPath() : wrapper.getAbsolutePath());
    } else {
      words.add(home == null ? "mvn" : new File(home, "bin/mvn").getPath());
    }
  }

  private void addFiles(MavenExecutionRequest request) {
    File ofUser = new File(System.getProperty("user.home"), ".m2");
    File ofAll = new File(System.getProperty("maven.conf", ""));
    addFile("-f", request.getPom(), new File("pom.xml"));
    addFile("-s", request.getUserSettingsFile(), new File(ofUser, "settings.xml"));
    addFile("-gs", request.getGlobalSettingsFile(), new File(ofAll, "settings.xml"));
    addFile("-t", request.getUserToolchainsFile(), new File(ofUser, "toolchains.xml"));
  }

  private void addChoices(MavenExecutionRequest request) {
    addList("-P", request.getActiveProfiles(), request.getInactiveProfiles());
    addList("-pl", request.getSelectedProjects(), request.getExcludedProjects());
    if (request.getResumeFrom() != null) {
      Collections.addAll(words, "-rf", request.getResumeFrom());
    }
    String make = request.getMakeBehavior();
    boolean makesBoth = MavenExecutionRequest.REACTOR_MAKE_BOTH.equals(make);
    addIf(makesBoth || MavenExecutionRequest.REACTOR_MAKE_UPSTREAM.equals(make), "-am");
    addIf(makesBoth || MavenExecutionRequest.REACTOR_MAKE_DOWNSTREAM.equals(make), "-amd");
    String onFailure = request.getReactorFailureBehavior();
    addIf(MavenExecutionRequest.REACTOR_FAIL_AT_END.equals(onFailure), "-fae");
    addIf(MavenExecutionRequest.REACTOR_FAIL_NEVER.equals(onFailure), "-fn");
    addIf(!request.isRecursive(), "-N");
    addIf(request.isOffline(), "-o");
  }

  private void addFile(String flag, @Nullable File file, File usual) {
    if (file != null && file.isFile() && !isSame(file, usual)) {
      Collections.addAll(words, flag, file.getPath());
    }
  }

  private void addList(String flag, List<String> included, List<String> excluded) {
    List<String> items = new ArrayList<>(included);
    excluded.forEach(item -> items.add("!" + item));
    if (!items.isEmpty()) {
      Collections.addAll(words, flag, String.join(",", items));
    }
  }

  private void addIf(boolean isSet, String flag) {
    if (isSet) {
      words.add(flag);
    }
  }

  private static boolean isSame(File one, File other) {
    return one.toURI().normalize().equals(other.toURI().normalize());
  }
}
