package dev.calltape.agent;

import dev.calltape.probe.Control;
import java.io.IOException;
import java.net.URL;
import java.security.PrivilegedAction;
import java.util.Collections;
import java.util.List;

/**
 * Starts the runtime for classes that were woven ahead of time. The first of their calls comes
 * here.
 */
public final class FirstCall implements PrivilegedAction<Boolean> {
  private static final String TABLES = "META-INF/calltape/tables";

  private static boolean wasTried;
  private static boolean isStarted;

  private FirstCall() {}

  /** While a native image is built, probes must leave nothing behind. */
  public static boolean isImageBuild() {
    return !Permissions.areChecked()
        && "buildtime".equals(System.getProperty("org.graalvm.nativeimage.imagecode"));
  }

  /** Returns whether calls are recorded. Beside the agent they are not: that weaves them again. */
  public static synchronized boolean start() {
    if (!wasTried) {
      wasTried = true;
      isStarted = Permissions.asCalltape(new FirstCall());
    }
    return isStarted;
  }

  @Override
  public Boolean run() {
    try {
      EarlyOptions options = new EarlyOptions("");
      return !options.isOff() && !isAgentPresent() && load(options);
    } catch (Throwable e) {
      StartupException.report(e);
      return false;
    }
  }

  private static boolean load(EarlyOptions options) throws IOException, StartupException {
    AgentJar jar = AgentJar.onClassPath();
    byte[] tables = readTables();
    NativeLibrary.load(jar, options);
    boolean hasTape = Recorder.open("", jar, tables);
    if (hasTape) {
      Control.warmUp(new Class<?>[0]);
      Control.begin(null);
    }
    return hasTape;
  }

  private static byte[] readTables() throws IOException, StartupException {
    ClassLoader loader = FirstCall.class.getClassLoader();
    List<URL> tables =
        Collections.list(
            loader == null ? ClassLoader.getSystemResources(TABLES) : loader.getResources(TABLES));
    if (tables.size() != 1) {
      throw new StartupException(
          tables.isEmpty()
              ? "the tables that `calltape weave` wrote are not on the class path"
              : "classes from several runs of `calltape weave` are on the class path "
                  + tables
                  + "; weave them together");
    }
    return AgentJar.readAll(tables.get(0));
  }

  private static boolean isAgentPresent() {
    try {
      // In pieces, since the jar's packer rewrites the names of the probe's classes.
      Class.forName(String.join(".", "java", "lang", "CalltapeProbe"), false, null);
      return true;
    } catch (ClassNotFoundException | LinkageError absent) {
      return false;
    }
  }
}
