package programs.flight;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import programs.ClassFiles;

/** Runs until it is told to end, and does what each line on its loopback port says. */
@SuppressWarnings("ReturnValueIgnored") // Only the calls matter.
public final class Desk {
  /** So that the heap never has less in use. */
  static final byte[] BALLAST = new byte[2 << 20];

  /** Under Wine, asking for it crashes the JVM. */
  private static final byte[] LOOPBACK = {127, 0, 0, 1};

  private static final List<IntUnaryOperator> KEPT = new ArrayList<>();
  private static int scripts;

  public static void main(String[] args) throws Exception {
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getByAddress(LOOPBACK))) {
      System.out.println(pid() + " " + server.getLocalPort() + " ready");
      try (Socket socket = server.accept()) {
        answerAll(socket);
      }
    }
  }

  private static Object pid() throws IOException, ReflectiveOperationException {
    if (System.getProperty("os.name").equals("Linux")) {
      return new File("/proc/self").getCanonicalFile().getName();
    }
    Class<?> handle = Class.forName("java.lang.ProcessHandle");
    return handle.getMethod("pid").invoke(handle.getMethod("current").invoke(null));
  }

  private static void answerAll(Socket socket) throws IOException, InterruptedException {
    BufferedReader lines =
        new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      String[] words = line.split(" ", 2);
      String answer;
      try {
        answer = String.valueOf(answer(words[0], Integer.parseInt(words[1])));
      } catch (IllegalArgumentException e) {
        answer = e.getMessage();
      }
      socket.getOutputStream().write((answer + "\n").getBytes(UTF_8));
    }
  }

  private static long answer(String verb, int number) throws InterruptedException, IOException {
    switch (verb) {
      case "order":
        return order(number);
      case "bill":
        return bill(1, 2, 3, 4, number);
      case "pause":
        return pause(number);
      case "churn":
        return churn(number);
      case "hold":
        // On Windows, nobody can replace a file while such a stream is open.
        try (FileInputStream tape = new FileInputStream("run.tape")) {
          return tape.skip(churn(number));
        }
      case "scripts":
        for (int left = number; left > 0; left--) {
          script(++scripts);
        }
        return scripts;
      case "keep":
        while (KEPT.size() < number) {
          KEPT.add(script(++scripts));
        }
        return scripts;
      case "rerun":
        KEPT.forEach(script -> script.applyAsInt(number));
        return KEPT.size();
      default:
        throw new IllegalStateException(verb);
    }
  }

  static int order(int id) {
    if (id < 0) {
      throw new IllegalArgumentException("no order " + id);
    }
    return price(id);
  }

  static int price(int id) {
    return 2 * id;
  }

  static int bill(int first, int second, int third, int fourth, int fifth) {
    return first + second + third + fourth + price(fifth);
  }

  /** Collects garbage, and sleeps. */
  static int pause(int ms) throws InterruptedException {
    System.gc();
    Thread.sleep(ms);
    return ms;
  }

  /** Makes calls whose values take this many MiB, and do not compress. */
  static long churn(int mib) {
    byte[] noise = new byte[1024];
    long state = System.nanoTime() | 1;
    for (long call = mib * 1024L; call > 0; call--) {
      for (int i = 0; i < noise.length; i += 4) {
        state = state * 6364136223846793005L + 1;
        for (int part = 0; part < 4; part++) {
          noise[i + part] = (byte) (state >>> (32 + 8 * part));
        }
      }
      take(noise);
    }
    return mib;
  }

  /** Defines a class of a new name in a loader of its own, and runs it. */
  static IntUnaryOperator script(int number) {
    String template = new String(ClassFiles.read(Script0000000.class.getName()), ISO_8859_1);
    byte[] classFile =
        template.replace("0000000", String.format("%07d", number)).getBytes(ISO_8859_1);
    try {
      Class<?> type = new ClassFiles(null).define(classFile);
      IntUnaryOperator script = (IntUnaryOperator) type.getConstructor().newInstance();
      script.applyAsInt(number);
      return script;
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  static void take(byte[] noise) {}
}
