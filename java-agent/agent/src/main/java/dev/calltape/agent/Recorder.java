package dev.calltape.agent;

import dev.calltape.probe.Control;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;

/** Starts the native recorder with what only the JVM knows: its properties and its main class. */
final class Recorder {
  private Recorder() {}

  /** Returns false if nothing will be recorded. The native library has then said why. */
  static boolean start(String argument, String buildId) {
    List<String> properties = new ArrayList<>();
    for (String key : System.getProperties().stringPropertyNames()) {
      Collections.addAll(properties, key, System.getProperty(key, ""));
    }
    String main = launchedClass();
    Attributes manifest = manifest();
    String jarMain = manifest.getValue("Main-Class");
    String springMain = manifest.getValue("Start-Class");
    String launcher = "";
    if (jarMain != null) {
      launcher = springMain == null ? "" : jarMain.trim();
      main = (springMain == null ? jarMain : springMain).trim();
    }
    String cache = Platform.cacheDirectory().getPath();
    if (!Control.start(
        argument, properties.toArray(new String[0]), main, launcher, buildId, cache)) {
      return false;
    }
    Control.warmUp();
    return true;
  }

  /** The first word of the command, without the module in {@code module/class}. */
  private static String launchedClass() {
    String first = System.getProperty("sun.java.command", "").split(" ", 2)[0];
    return first.substring(first.lastIndexOf('/') + 1);
  }

  /**
   * Under {@code java -jar} the command starts with the class path, which is the jar. Otherwise
   * this is empty.
   */
  private static Attributes manifest() {
    String classPath = System.getProperty("java.class.path", "");
    if (new File(classPath).isFile()
        && System.getProperty("sun.java.command", "").startsWith(classPath)) {
      try (JarFile jar = new JarFile(classPath, false)) {
        Manifest manifest = jar.getManifest();
        return manifest == null ? new Attributes() : manifest.getMainAttributes();
      } catch (IOException unreadable) {
        // The launcher will complain about it.
      }
    }
    return new Attributes();
  }
}
