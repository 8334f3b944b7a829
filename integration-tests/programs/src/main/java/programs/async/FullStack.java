package programs.async;

import java.io.IOException;
import java.net.URI;
import java.net.URLConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Calls hooked methods of the JDK at each of the last depths of the stack, and prints the hooks
 * that let an overflow out. Run it interpreted, and with {@link Unwoven} excluded.
 */
public final class FullStack {
  public static void main(String[] args) throws IOException {
    System.out.println(Unwoven.hooksThatThrew());
  }

  static final class Unwoven {
    private static final int DEPTHS = 200;
    private static final StackOverflowError[] ERRORS = new StackOverflowError[DEPTHS];

    static Set<String> hooksThatThrew() throws IOException {
      ThreadPoolExecutor pool =
          new ThreadPoolExecutor(
              0, 1, 0, TimeUnit.SECONDS, new SynchronousQueue<>(), (task, refuser) -> {});
      pool.shutdown();
      // It is never connected.
      URLConnection request = URI.create("http://127.0.0.1/").toURL().openConnection();
      Runnable task = () -> {};
      List<Runnable> calls = new ArrayList<>();
      calls.add(() -> pool.execute(task));
      calls.add(() -> pool.remove(task));
      calls.add(() -> request.setRequestProperty("traceparent", "unreadable"));
      calls.add(
          () -> {
            CompletableFuture<Void> future = new CompletableFuture<>();
            future.thenRun(task);
            future.complete(null);
          });

      Set<String> hooks = new TreeSet<>();
      for (Runnable call : calls) {
        call.run();
        descend(call);
        for (StackOverflowError error : ERRORS) {
          StackTraceElement[] frames =
              error == null ? new StackTraceElement[0] : error.getStackTrace();
          // The call of the innermost is what overflowed.
          for (int index = 1; index < frames.length; index++) {
            if (frames[index].getClassName().startsWith("java.lang.Calltape")) {
              hooks.add(frames[index].getMethodName());
            }
          }
        }
      }
      return hooks;
    }

    /** Returns how far it is from the end of the stack. */
    @SuppressWarnings("InfiniteRecursion")
    private static int descend(Runnable call) {
      int room;
      try {
        room = descend(call) + 1;
      } catch (StackOverflowError end) {
        room = 0;
      }
      if (room < DEPTHS) {
        try {
          call.run();
        } catch (StackOverflowError error) {
          ERRORS[room] = error;
        }
      }
      return room;
    }
  }
}
