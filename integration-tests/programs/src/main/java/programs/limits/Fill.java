package programs.limits;

import java.nio.file.Files;
import java.nio.file.Paths;

/** Makes more calls than a small disk has room for, and then saves a file of its own there. */
public final class Fill {
  public static void main(String[] args) throws Exception {
    Busy.main(new String[] {"6000"});
    Files.write(Paths.get("mount/result.bin"), new byte[Integer.parseInt(args[0]) << 20]);
    System.out.println("saved");
  }
}
