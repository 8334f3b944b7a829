package dev.calltape.agent;

import dev.calltape.probe.Control;
import dev.calltape.probe.Probe;
import dev.calltape.weaver.Weaver;
import dev.calltape.weaver.WeavingOptions;
import java.security.PrivilegedAction;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * What the native library calls for a class that its cache lacks. Only then is the weaver loaded.
 * No lock is held and no application class is loaded.
 */
final class Weavers implements Predicate<String>, Supplier<Object>, PrivilegedAction<Object> {
  /**
   * With these frames' room to spare, none of the weaver's initialisers overflows the stack and
   * breaks it for good.
   */
  private static final int SPARE_FRAMES = 400;

  private final byte[] original;
  private final int choice;
  private final String hooks;

  private Weavers(byte[] original, int choice, String hooks) {
    this.original = original;
    this.choice = choice;
    this.hooks = hooks;
  }

  /** Returns the serialised weaving, or a string that says why there is none. */
  static Object weave(byte[] original, int choice, String hooks) {
    Control.requireStack(SPARE_FRAMES);
    Weavers weavers = new Weavers(original, choice, hooks);
    // A manager may be the application's code, but its calls here are not the application's.
    return Permissions.areChecked() ? Control.unrecorded(weavers) : weavers.run();
  }

  @Override
  public Object get() {
    return Permissions.asCalltape(this);
  }

  @Override
  public Object run() {
    try {
      String probe = Probe.class.getName().replace('.', '/');
      return Weaver.weave(original, new WeavingOptions(probe, choice, hooks, this)).toBytes();
    } catch (RuntimeException | LinkageError e) {
      String denial = Permissions.explain(e);
      if (denial != null) {
        return denial;
      }
      return e instanceof IllegalArgumentException ? String.valueOf(e.getMessage()) : e.toString();
    }
  }

  /** For a class that is defined without its name being given. */
  static String nameOf(byte[] classFile) {
    return Weaver.nameOf(classFile);
  }

  /** For a class that is being retransformed. This alone may load classes of the application. */
  static byte[] withParameterNames(byte[] classFile, Class<?> loaded) {
    return Control.unrecorded(new NameRestoring(classFile, loaded));
  }

  /** For a class that is defined without a code source. */
  static String locationOf(String className) {
    return Control.unrecorded(new ClassPathSearch(className));
  }

  /** Whether the fields of the class with this internal name are recorded. */
  @Override
  public boolean test(String className) {
    return Control.recordsFieldsOf(className.replace('/', '.'));
  }
}
