package programs.limits;

import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/**
 * Reads a mapped file that it has cut short, which the JVM's own handler of SIGBUS turns into an
 * error. Before that it sleeps for as many milliseconds as an argument says.
 */
public final class CutMapping {
  public static void main(String[] args) throws Exception {
    Thread.sleep(args.length == 0 ? 0 : Long.parseLong(args[0]));
    try (RandomAccessFile file = new RandomAccessFile("mapped", "rw")) {
      ByteBuffer bytes = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 1 << 16);
      file.setLength(0);
      try {
        // The error is thrown a little later than the read.
        while (bytes.get(1 << 15) != 1) {
          Thread.sleep(1);
        }
      } catch (InternalError e) {
        System.out.println("InternalError");
      }
    }
  }
}
