package programs.values;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Collections;
import java.util.WeakHashMap;

/** Its argument lies in a map whose entries are not read, and in the fields of an exception. */
public final class Unread {
  public static void main(String[] args) {
    keep(new WeakHashMap<>(Collections.singletonMap(args[0], 1)));
    try {
      read(args[0]);
    } catch (IOException missing) {
      System.out.println(missing);
    }
  }

  static void keep(Object value) {}

  static void read(String file) throws IOException {
    Files.readAllBytes(Paths.get(file));
  }
}
