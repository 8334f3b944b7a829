package dev.calltape.agent;

import java.net.URL;
import java.security.PrivilegedAction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds the directory or jar of the class path that has a class, or gives an empty text. */
final class ClassPathSearch implements Supplier<String>, PrivilegedAction<String> {
  private final String className;

  ClassPathSearch(String className) {
    this.className = className;
  }

  @Override
  public String get() {
    return Permissions.asCalltape(this);
  }

  @Override
  public String run() {
    try {
      ClassLoader system = ClassLoader.getSystemClassLoader();
      // A system loader of the application's own is application code.
      boolean isJdks = system.getClass().getClassLoader() == null;
      return isJdks ? rootOf(system.getResource(className.replace('.', '/') + ".class")) : "";
    } catch (RuntimeException | LinkageError unreadable) {
      return "";
    }
  }

  private String rootOf(@Nullable URL classFile) {
    if (classFile == null) {
      return "";
    }
    String path = classFile.getPath();
    if (classFile.getProtocol().equals("jar")) {
      return path.substring(0, path.lastIndexOf("!/"));
    }
    int end = path.lastIndexOf('/');
    for (int dot = className.indexOf('.'); dot >= 0; dot = className.indexOf('.', dot + 1)) {
      end = path.lastIndexOf('/', end - 1);
    }
    return classFile.getProtocol().equals("file") ? "file:" + path.substring(0, end + 1) : "";
  }
}
