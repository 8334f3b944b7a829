package dev.calltape.agent;

import dev.calltape.probe.Control;
import dev.calltape.unpacking.UserDirectories;
import java.io.File;
import java.io.IOException;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;

/** Starts the native recorder with what only the JVM knows: its properties and its main class. */
final class Recorder {
  private Recorder() {}

  /** Returns whether there is a tape. If not, the native library has said why. */
  static boolean open(String argument, AgentJar jar, byte @Nullable [] tables) throws IOException {
    StringBuilder properties = new StringBuilder();
    for (String key : System.getProperties().stringPropertyNames()) {
      properties
          .append(key.replace('\0', ' '))
          .append('\0')
          .append(System.getProperty(key, "").replace('\0', ' '))
          .append('\0');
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
    File cacheDirectory = UserDirectories.cache();
    String cache = cacheDirectory == null ? "" : cacheDirectory.getPath();
    String jarPath = jar.file == null ? "" : jar.file.getAbsolutePath();
    return Control.start(
        argument, properties.toString(), main, launcher, jarPath, jar.buildId(), cache, tables);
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
    // JDK 8 adds each agent's jar to it.
    String classPath = System.getProperty("java.class.path", "").split(File.pathSeparator, 2)[0];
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
