package programs.startup;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;

/** Prints the file from which Calltape's library was loaded. */
public final class MappedLibrary {
  public static void main(String[] args) throws IOException {
    for (String line : Files.readAllLines(Paths.get("/proc/self/maps"))) {
      if (line.contains(" r-xp ") && line.contains("libcalltape")) {
        System.out.print(line.substring(line.indexOf('/')));
        return;
      }
    }
  }
}
