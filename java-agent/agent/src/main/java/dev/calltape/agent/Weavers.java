package dev.calltape.agent;

import dev.calltape.probe.Control;
import dev.calltape.probe.Probe;
import dev.calltape.weaver.Weaver;
import dev.calltape.weaver.WeavingOptions;
import java.util.function.Predicate;

/**
 * What the native library calls for a class that its cache lacks. Only then is Byte Buddy loaded.
 * No lock is held and no application class is loaded.
 */
final class Weavers implements Predicate<String> {
  /**
   * With these frames' room to spare, none of Byte Buddy's initialisers overflows the stack and
   * breaks it for good.
   */
  private static final int SPARE_FRAMES = 400;

  private Weavers() {}

  /** Returns the serialised weaving, or a string that says why there is none. */
  static Object weave(byte[] original, int choice, String hooks) {
    try {
      Control.requireStack(SPARE_FRAMES);
      String probe = Probe.class.getName().replace('.', '/');
      return Weaver.weave(original, new WeavingOptions(probe, choice, hooks, new Weavers()))
          .toBytes();
    } catch (IllegalArgumentException e) {
      return String.valueOf(e.getMessage());
    } catch (RuntimeException | LinkageError e) {
      return e.toString();
    }
  }

  /** For a class that is defined without its name being given. */
  static String nameOf(byte[] classFile) {
    return Weaver.nameOf(classFile);
  }

  /** Whether the fields of the class with this internal name are recorded. */
  @Override
  public boolean test(String className) {
    return Control.recordsFieldsOf(className.replace('/', '.'));
  }
}
