package dev.calltape.agent;

import dev.calltape.probe.Control;
import dev.calltape.probe.Probe;
import dev.calltape.weaver.Weaver;
import dev.calltape.weaver.WeavingOptions;
import java.lang.instrument.ClassFileTransformer;
import java.net.URL;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Weaves classes as they load. The native library chooses which, keeps the cache and hands out ids;
 * Byte Buddy is loaded only for a class that the cache lacks. No lock is held and no application
 * class is loaded.
 */
final class Transformer implements ClassFileTransformer, Predicate<String> {
  private static final String PROBE = Probe.class.getName().replace('.', '/');

  private final ClassLoader systemLoader = ClassLoader.getSystemClassLoader();
  private final ClassLoader platformLoader = topmostAncestor(systemLoader);

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String givenName,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] original) {
    if (loader == null || loader == platformLoader) {
      return null;
    }
    String name = givenName;
    try {
      name = (name == null ? Weaver.nameOf(original) : name).replace('/', '.');
      int choice = Control.choose(name, location(domain), loader.getClass().getName());
      if (choice == 0) {
        return null;
      }
      if (loader != systemLoader && !Control.isVisibleTo(loader)) {
        Control.skipped(
            "each class of " + loader.getClass().getName(),
            "that loader hides java.lang.CalltapeProbe");
        return null;
      }
      byte[] woven = Control.link(original, choice, null);
      if (woven == null) {
        woven =
            Control.link(
                original,
                choice,
                Weaver.weave(original, new WeavingOptions(PROBE, choice, this)).toBytes());
      }
      return woven == null || woven.length == 0 ? null : woven;
    } catch (Throwable e) {
      Control.skipped(
          String.valueOf(name),
          e instanceof IllegalArgumentException ? String.valueOf(e.getMessage()) : e.toString());
      return null;
    }
  }

  /** Whether the fields of the class with this internal name are recorded. */
  @Override
  public boolean test(String className) {
    return Control.recordsFieldsOf(className.replace('/', '.'));
  }

  /** Not {@code URL.toString}, which asks the URL's handler, and that may be the application's. */
  private static String location(@Nullable ProtectionDomain domain) {
    CodeSource source = domain == null ? null : domain.getCodeSource();
    URL url = source == null ? null : source.getLocation();
    return url == null ? "" : url.getProtocol() + ':' + url.getPath();
  }

  private static ClassLoader topmostAncestor(ClassLoader loader) {
    ClassLoader parent = loader.getParent();
    return parent == null ? loader : topmostAncestor(parent);
  }
}
