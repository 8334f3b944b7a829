package dev.calltape.agent;

import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/** A reason not to start that the user can act on. */
final class StartupException extends Exception {
  /** While {@code calltape attach} waits: the file from which it shows what is said. */
  static @Nullable File attachReport;

  StartupException(String reason) {
    super(reason);
  }

  static String reason(Throwable failure) {
    return failure instanceof StartupException
        ? String.valueOf(failure.getMessage())
        : "cannot start (" + failure + ")";
  }

  static void report(Throwable failure) {
    say(reason(failure) + "; nothing is recorded, the application continues");
  }

  /** Writes to the process's stderr, not to whatever {@code System.err} has been replaced with. */
  static void say(String line) {
    try {
      byte[] bytes =
          ("calltape: " + line + System.lineSeparator()).getBytes(Charset.defaultCharset());
      if (attachReport != null) {
        Files.write(attachReport.toPath(), bytes, StandardOpenOption.APPEND);
      }
      new FileOutputStream(FileDescriptor.err).write(bytes);
    } catch (IOException closed) {
      // There is nowhere left to say it.
    }
  }
}
