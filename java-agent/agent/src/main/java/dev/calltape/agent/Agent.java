package dev.calltape.agent;

import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.nio.charset.Charset;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * The {@code -javaagent} entry point. It defines the probe, loads the native library, which reads
 * the options and opens the tape, and from then on has each class woven.
 *
 * <p>Start-up code uses no lambdas, logging, JMX or pools: they are slow to start, or the
 * application may want to set them up first.
 */
public final class Agent {
  private Agent() {}

  public static void premain(@Nullable String argument, Instrumentation instrumentation) {
    try {
      start(argument == null ? "" : argument, instrumentation);
    } catch (StartupException e) {
      say(e.getMessage() + "; nothing is recorded, the application continues");
    } catch (Throwable e) {
      // Anything that escaped would abort the JVM.
      say("cannot start (" + e + "); nothing is recorded, the application continues");
    }
  }

  private static void start(String argument, Instrumentation instrumentation) throws Exception {
    EarlyOptions options = new EarlyOptions(argument);
    if (options.isOff()) {
      return;
    }
    if (ProbeClasses.areDefined()) {
      say("the agent is given twice; the second copy does nothing");
      return;
    }
    File jarFile =
        new File(Agent.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    try (ZipFile zip = new ZipFile(jarFile)) {
      AgentJar jar = new AgentJar(zip, jarFile);
      ProbeClasses.define(jar, instrumentation);
      NativeLibrary.load(jar, options.get("native-dir"));
      Recorder.start(argument, jar);
    }
  }

  /** Writes to the process's stderr, not to whatever {@code System.err} has been replaced with. */
  private static void say(String line) {
    try {
      byte[] bytes =
          ("calltape: " + line + System.lineSeparator()).getBytes(Charset.defaultCharset());
      new FileOutputStream(FileDescriptor.err).write(bytes);
    } catch (IOException closed) {
      // There is nowhere left to say it.
    }
  }
}
