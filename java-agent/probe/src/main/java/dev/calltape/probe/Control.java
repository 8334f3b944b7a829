package dev.calltape.probe;

import org.jspecify.annotations.Nullable;

/**
 * What the agent asks of the native library. The native methods are documented in its {@code
 * entry/control.rs}.
 */
public final class Control {
  private Control() {}

  /**
   * Loaded from here, the library belongs to the boot loader: it is never unloaded, and JDK 24+
   * does not warn.
   */
  public static void load(String path) {
    System.load(path);
  }

  /**
   * Initialises what the probes use, since a class whose initialiser overflows the stack is broken
   * for good.
   */
  public static void warmUp() {
    Events.exit(0, false, 0, null);
    Recordings.swap(0);
    Values.describe(new Object());
  }

  /**
   * Whether a loader's classes can call the probe. Finding out runs the loader's code, which is not
   * recorded.
   */
  public static boolean isVisibleTo(ClassLoader loader) {
    long recording = Recordings.swap(0);
    try {
      return Class.forName(Probe.class.getName(), false, loader) == Probe.class;
    } catch (ClassNotFoundException | LinkageError | RuntimeException refused) {
      return false;
    } finally {
      Recordings.swap(recording);
    }
  }

  public static native boolean start(
      String argument,
      String[] properties,
      String mainClass,
      String launcherClass,
      String buildId,
      String cacheDirectory);

  public static native int choose(String className, String location, String loaderClass);

  public static native boolean recordsFieldsOf(String className);

  public static native byte @Nullable [] link(
      byte[] original, int choice, byte @Nullable [] weaving);

  public static native void skipped(String what, String reason);
}
