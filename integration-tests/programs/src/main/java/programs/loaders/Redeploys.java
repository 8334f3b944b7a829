package programs.loaders;

import java.lang.ref.WeakReference;
import programs.ClassFiles;

/** Makes, uses and drops 2,000 loaders. Run it with little Metaspace. */
public final class Redeploys {
  public static void main(String[] args) throws Exception {
    byte[] plugin = ClassFiles.read(Plugin.class.getName());
    WeakReference<ClassLoader> first = deploy(plugin);
    for (int round = 1; round < 2000; round++) {
      deploy(plugin);
    }
    for (int tries = 0; tries < 20 && first.get() != null; tries++) {
      System.gc();
    }
    System.out.println("the first loader is gone: " + (first.get() == null));
  }

  static WeakReference<ClassLoader> deploy(byte[] plugin) throws ReflectiveOperationException {
    ClassFiles loader = new ClassFiles(null);
    Plugin.runIn(loader.define(plugin));
    return new WeakReference<>(loader);
  }
}
