package checks;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.Test;

/** Flaky: it does what the file {@code mood} says. */
public class MoodTest {
  @Test
  public void obeys() throws Exception {
    String mood = Files.readString(Path.of("mood"));
    if (mood.equals("crash")) {
      new ProcessBuilder("sh", "-c", "kill -9 " + ProcessHandle.current().pid()).start();
      Thread.sleep(60_000);
    }
    if (mood.equals("exit")) {
      System.exit(0);
    }
    if (!mood.equals("pass")) {
      throw new AssertionError(mood);
    }
  }
}
