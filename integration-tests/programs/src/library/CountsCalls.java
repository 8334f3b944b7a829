import dev.calltape.Tape;
import java.nio.file.Paths;

/** Run from its source, with a copy of the Java library on the class path. */
public final class CountsCalls {
  public static void main(String[] args) {
    System.out.print(Tape.open(Paths.get(args[0])).calls().count());
  }
}
