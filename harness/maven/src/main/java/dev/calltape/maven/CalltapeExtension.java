package dev.calltape.maven;

import dev.calltape.command.CommandFile;
import dev.calltape.command.Forks;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.inject.Named;
import javax.inject.Singleton;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.eventspy.AbstractEventSpy;
import org.apache.maven.execution.ExecutionEvent;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.execution.MojoExecutionEvent;
import org.apache.maven.execution.MojoExecutionListener;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.project.MavenProject;

/** The core extension. It records the JVMs that Surefire and Failsafe fork. */
@Named("calltape")
@Singleton
public final class CalltapeExtension extends AbstractEventSpy implements MojoExecutionListener {
  private static final String NAME = "calltape";

  /** A build may have the extension twice. A project's context tells which execution has it. */
  private static final String LAST_EXECUTION = "dev.calltape.execution";

  private final Map<MojoExecution, Forks> running = new ConcurrentHashMap<>();

  @Override
  public void beforeMojoExecution(MojoExecutionEvent event) {
    MavenProject project = event.getProject();
    MojoExecution execution = event.getExecution();
    if (!Surefire.runsTests(execution)
        || execution.equals(project.getContextValue(LAST_EXECUTION))) {
      return;
    }
    project.setContextValue(LAST_EXECUTION, execution);
    Properties properties = new Properties();
    properties.putAll(project.getProperties());
    properties.putAll(event.getSession().getSystemProperties());
    properties.putAll(event.getSession().getUserProperties());
    try {
      Surefire surefire = new Surefire(event.getMojo());
      boolean isOff = properties.getProperty(NAME, "").trim().matches("(?i)false|no|off|0");
      if (!isOff && !surefire.isSkipped()) {
        record(event, surefire, properties);
      }
    } catch (IOException failure) {
      System.err.println("calltape: " + place(event) + " is not recorded: " + failure.getMessage());
    } catch (ReflectiveOperationException | RuntimeException failure) {
      System.err.println("calltape: " + place(event) + " is not recorded (" + failure + ")");
    }
  }

  @Override
  public void afterMojoExecutionSuccess(MojoExecutionEvent event) {
    conclude(event.getExecution());
  }

  @Override
  public void afterExecutionFailure(MojoExecutionEvent event) {
    conclude(event.getExecution());
  }

  /** Maven tells only its spies of an execution that fails in the usual way. */
  @Override
  public void onEvent(Object event) {
    if (event instanceof ExecutionEvent
        && ((ExecutionEvent) event).getType() == ExecutionEvent.Type.MojoFailed) {
      conclude(((ExecutionEvent) event).getMojoExecution());
    }
  }

  private void conclude(MojoExecution execution) {
    Forks forks = running.remove(execution);
    if (forks != null) {
      forks.conclude(CommandFile.toType());
    }
  }

  private void record(MojoExecutionEvent event, Surefire surefire, Properties properties)
      throws IOException, ReflectiveOperationException {
    MavenProject project = event.getProject();
    File output = new File(project.getBuild().getDirectory());
    Forks forks = new Forks(CommandFile.toRun(), output, task(event), System.err::println);
    List<String> settings = new ArrayList<>();
    settings.add("own-jars=" + ownJars(event.getSession(), project));
    for (String name : new TreeSet<>(properties.stringPropertyNames())) {
      // A POM that uses the library often keeps its version under this name.
      if (name.startsWith(NAME + ".") && !name.equals(NAME + ".version")) {
        settings.add(name.substring(NAME.length() + 1) + "=" + properties.getProperty(name));
      }
    }
    settings.add("task=" + place(event));
    File listeners = jarWith("dev/calltape/junit/Tests.class");
    File agent = jarWith("dev/calltape/agent/Agent.class");
    List<String> rerunWords = RerunCommand.words(event.getSession().getRequest());
    if (!forks.prepare(surefire.likenessOfFork(project), agent, true, settings, rerunWords)) {
      surefire.skip();
      return;
    }
    if (!surefire.forks()) {
      forks.leaveUnrecorded(
          place(event)
              + " is not recorded: with forkCount=0 its tests run in Maven's own JVM;"
              + " set forkCount to 1");
      return;
    }
    surefire.add(forks.flags, forks.variables, listeners);
    running.put(event.getExecution(), forks);
  }

  /** Such as {@code test}, or {@code test-slow} for an execution with an id of its own. */
  private static String task(MojoExecutionEvent event) {
    String id = event.getExecution().getExecutionId();
    String suffix = id == null || id.matches("default(-test|-cli)?") ? "" : "-" + id;
    return (event.getExecution().getGoal() + suffix).replaceAll("[/\\\\:]", "_");
  }

  private static String place(MojoExecutionEvent event) {
    return event.getProject().getArtifactId() + ":" + task(event);
  }

  /** Those of the build's modules, also of the ones that this run leaves out. */
  private static String ownJars(MavenSession session, MavenProject project) {
    Set<String> modules =
        session.getAllProjects().stream()
            .map(module -> key(module.getArtifact()))
            .collect(Collectors.toSet());
    return Stream.concat(Stream.of(project.getArtifact()), project.getArtifacts().stream())
        .filter(artifact -> modules.contains(key(artifact)))
        .map(Artifact::getFile)
        .filter(file -> file != null && file.isFile())
        .map(File::getPath)
        .collect(Collectors.joining(File.pathSeparator));
  }

  private static String key(Artifact artifact) {
    return artifact.getGroupId() + ":" + artifact.getArtifactId() + ":" + artifact.getBaseVersion();
  }

  private static File jarWith(String resource) throws IOException {
    Path jar = CommandFile.jarOf(CalltapeExtension.class.getResource("/" + resource));
    if (jar == null) {
      throw new IOException("calltape-maven.jar needs the other jars of lib beside it");
    }
    return jar.toFile();
  }
}
