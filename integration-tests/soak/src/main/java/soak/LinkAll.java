package soak;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.TreeSet;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Has the JVM verify every class of a jar, without running any. It takes the jar, whose neighbours
 * are its libraries, and prints each class that cannot be linked, then how many could.
 */
public final class LinkAll {
  public static void main(String[] args) throws IOException {
    File jar = new File(args[0]);
    List<URL> urls = new ArrayList<>();
    urls.add(jar.toURI().toURL());
    for (File neighbour : new TreeSet<>(Arrays.asList(jar.getParentFile().listFiles()))) {
      urls.add(neighbour.toURI().toURL());
    }
    int linked = 0;
    try (ZipFile zip = new ZipFile(jar);
        URLClassLoader loader =
            new URLClassLoader(
                urls.toArray(new URL[0]), ClassLoader.getSystemClassLoader().getParent())) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        String name = entry.getName();
        if (name.endsWith(".class")
            && !name.startsWith("META-INF/")
            && !name.endsWith("-info.class")) {
          linked +=
              link(name.substring(0, name.length() - ".class".length()).replace('/', '.'), loader)
                  ? 1
                  : 0;
        }
      }
    }
    System.out.println(linked);
  }

  @SuppressWarnings("ReturnValueIgnored")
  private static boolean link(String name, ClassLoader loader) {
    try {
      // HotSpot verifies a class before it tells its members.
      Class.forName(name, false, loader).getDeclaredConstructors();
      return true;
    } catch (VerifyError | ClassFormatError e) {
      System.out.println(name + " " + e);
    } catch (ClassNotFoundException | LinkageError | SecurityException e) {
      System.out.println(name + " lacks a library");
    }
    return false;
  }
}
