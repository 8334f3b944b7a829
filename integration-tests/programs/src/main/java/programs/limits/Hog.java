package programs.limits;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;

/** Takes all that is left of a small disk between two series of calls. */
public final class Hog {
  public static void main(String[] args) {
    Busy.main(new String[] {"2"});
    try {
      Files.write(Paths.get("mount/hog.bin"), new byte[64 << 20]);
    } catch (IOException full) {
      Busy.main(new String[] {"3000"});
    }
  }
}
