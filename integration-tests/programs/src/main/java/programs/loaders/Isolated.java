package programs.loaders;

import java.net.URL;
import java.net.URLClassLoader;
import java.util.function.Predicate;
import programs.ClassFiles;

/**
 * A loader without a parent, one that delegates only {@code java.*}, and one that hides the probe.
 */
public final class Isolated {
  static final class Filtering extends ClassFiles {
    private final Predicate<String> isVisible;

    Filtering(Predicate<String> isVisible) {
      super(null);
      this.isVisible = isVisible;
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      if (!isVisible.test(name)) {
        throw new ClassNotFoundException(name);
      }
      return super.loadClass(name, resolve);
    }
  }

  public static void main(String[] args) throws Exception {
    URL classes = Isolated.class.getProtectionDomain().getCodeSource().getLocation();
    try (URLClassLoader orphan = new URLClassLoader(new URL[] {classes}, null)) {
      System.out.println(Plugin.runIn(orphan.loadClass(Plugin.class.getName())));
    }
    byte[] plugin = ClassFiles.read(Plugin.class.getName());
    System.out.println(
        Plugin.runIn(new Filtering(name -> name.startsWith("java.")).define(plugin)));
    System.out.println(
        Plugin.runIn(new Filtering(name -> !name.contains("Calltape")).define(plugin)));
  }
}
