package programs.values;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Vector;

/**
 * Recording takes no lock: another thread holds those of all these values until they have been
 * passed.
 */
@SuppressWarnings("JdkObsolete")
public final class Locked {
  public static void main(String[] args) throws InterruptedException {
    Exception exception = new NullPointerException();
    List<Integer> list = Collections.synchronizedList(new Vector<>(Arrays.asList(1)));
    StringBuffer buffer = new StringBuffer("text");
    Thread other = new Thread(() -> pass(exception, list, buffer), "other");
    synchronized (exception) {
      synchronized (list) {
        synchronized (buffer) {
          other.start();
          other.join();
        }
      }
    }
  }

  static void pass(Exception exception, List<Integer> list, StringBuffer buffer) {}
}
