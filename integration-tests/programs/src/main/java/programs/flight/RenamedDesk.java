package programs.flight;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;

/** The desk, in a JVM whose threads have names that the system has never seen on one. */
public final class RenamedDesk {
  public static void main(String[] args) throws Exception {
    try (DirectoryStream<Path> threads = Files.newDirectoryStream(Paths.get("/proc/self/task"))) {
      for (Path thread : threads) {
        Files.write(thread.resolve("comm"), "Signal..patcher".getBytes(UTF_8));
      }
    }
    Desk.main(args);
  }
}
