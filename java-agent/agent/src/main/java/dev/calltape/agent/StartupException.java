package dev.calltape.agent;

import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/** A reason not to start that the user can act on. */
final class StartupException extends Exception {
  /** While {@code calltape attach} waits: the file from which it shows what is said. */
  static @Nullable File attachReport;

  StartupException(String reason) {
    super(reason);
  }

  static String reason(Throwable failure) {
    if (failure instanceof StartupException) {
      return String.valueOf(failure.getMessage());
    }
    String denial = Permissions.explain(failure);
    return denial != null ? denial : "cannot start (" + failure + ")";
  }

  static void report(Throwable failure) {
    say(reason(failure) + "; nothing is recorded, the application continues");
  }

  /**
   * Writes to the process's stderr. {@code System.err} may have been replaced, so it serves only
   * where a security manager allows nothing else.
   */
  static void say(String line) {
    String text = "calltape: " + line + System.lineSeparator();
    byte[] bytes = text.getBytes(Charset.defaultCharset());
    tellAttacher(bytes);
    try {
      new FileOutputStream(FileDescriptor.err).write(bytes);
    } catch (SecurityException denied) {
      printToSystemErr(text);
    } catch (IOException closed) {
      // There is nowhere left to say it.
    }
  }

  private static void tellAttacher(byte[] line) {
    File report = attachReport;
    try {
      if (report != null && report.exists()) {
        try (FileOutputStream out = new FileOutputStream(report, true)) {
          out.write(line);
        }
      }
    } catch (IOException | SecurityException unwritable) {
      // The command then points to stderr.
    }
  }

  private static void printToSystemErr(String text) {
    try {
      System.err.print(text);
      System.err.flush();
    } catch (RuntimeException broken) {
      // There is nowhere left to say it.
    }
  }
}
