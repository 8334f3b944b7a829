package dev.calltape.agent;

import dev.calltape.probe.Control;
import java.io.File;
import java.lang.instrument.Instrumentation;
import java.net.URL;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * The entry points for {@code -javaagent} and for attaching. They define the probe, load the native
 * library, which reads the options and opens the tape, and from then on have each class woven.
 *
 * <p>Start-up code uses no lambdas, logging, JMX or pools: they are slow to start, or the
 * application may want to set them up first.
 */
public final class Agent {
  private static final String REPORT_SETTING = "attach-report=";

  /** Both stay when the agent is detached. */
  private static boolean hasProbe;

  private static boolean hasLibrary;

  private Agent() {}

  public static void premain(@Nullable String argument, Instrumentation instrumentation) {
    try {
      EarlyOptions options = new EarlyOptions(argument == null ? "" : argument);
      if (!options.isOff() && ProbeClasses.areDefined()) {
        StartupException.say("the agent is given twice; the second copy does nothing");
      } else if (!options.isOff()) {
        start(options, instrumentation, false);
      }
    } catch (Throwable e) {
      // Anything that escaped would abort the JVM.
      StartupException.report(e);
    }
  }

  public static synchronized void agentmain(
      @Nullable String argument, Instrumentation instrumentation) {
    String settings = argument == null ? "" : argument;
    if (settings.startsWith(REPORT_SETTING)) {
      String[] firstAndRest = (settings + ";").split(";", 2);
      StartupException.attachReport = new File(firstAndRest[0].substring(REPORT_SETTING.length()));
      settings = firstAndRest[1];
    }
    try {
      start(new EarlyOptions(settings), instrumentation, true);
    } catch (Throwable e) {
      StartupException.report(e);
    } finally {
      StartupException.attachReport = null;
      if (hasLibrary) {
        Control.reportTo(null);
      }
    }
  }

  private static void start(EarlyOptions options, Instrumentation instrumentation, boolean isLate)
      throws Exception {
    URL location = Agent.class.getProtectionDomain().getCodeSource().getLocation();
    Permissions.jar = location;
    File jarFile = new File(location.toURI());
    // A security manager may refuse these, and then no tape should have been opened.
    ClassLoader systemLoader = ClassLoader.getSystemClassLoader();
    ClassLoader platformLoader = topmostAncestor(systemLoader);
    boolean isAgain = hasLibrary;
    try (ZipFile zip = new ZipFile(jarFile)) {
      AgentJar jar = new AgentJar(zip, jarFile);
      if (!hasProbe) {
        ProbeClasses.define(jar, instrumentation);
        hasProbe = true;
      }
      if (!hasLibrary) {
        NativeLibrary.load(jar, options);
        hasLibrary = true;
      }
      if (StartupException.attachReport != null) {
        Control.reportTo(StartupException.attachReport.getPath());
      }
      if (!Recorder.open(options.argument, jar, null)) {
        return;
      }
    }
    Control.warmUp(isAgain ? instrumentation.getAllLoadedClasses() : new Class<?>[0]);
    if (!Control.weaveFromNowOn(Weavers.class, systemLoader, platformLoader, isLate)) {
      throw new StartupException("this JVM does not let classes be changed");
    }
    Control.begin(JvmActivity.class);
  }

  private static ClassLoader topmostAncestor(ClassLoader loader) {
    ClassLoader parent = loader.getParent();
    return parent == null ? loader : topmostAncestor(parent);
  }
}
