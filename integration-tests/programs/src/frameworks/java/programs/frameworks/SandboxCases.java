package programs.frameworks;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLConnection;
import java.util.Objects;
import org.junit.jupiter.api.Test;

/** For {@link Engines}. It defines classes again without a code source, as sandboxes do. */
final class SandboxCases {
  public static final class Till implements Runnable {
    int total;

    @Override
    public void run() {
      total = 2;
    }
  }

  private static final class Sandbox extends ClassLoader {
    Class<?> define(String name) throws IOException {
      URL file = Objects.requireNonNull(getResource(name.replace('.', '/') + ".class"));
      URLConnection connection = file.openConnection();
      byte[] bytes = new byte[connection.getContentLength()];
      try (InputStream stream = connection.getInputStream()) {
        new DataInputStream(stream).readFully(bytes);
      }
      return defineClass(name, bytes, 0, bytes.length);
    }
  }

  @Test
  void loadsAgain() throws Exception {
    Class<?> own = new Sandbox().define("programs.frameworks.SandboxCases$Till");
    ((Runnable) own.getConstructor().newInstance()).run();
    new Sandbox().define("org.slf4j.helpers.NOPLoggerFactory").getConstructor().newInstance();
  }
}
