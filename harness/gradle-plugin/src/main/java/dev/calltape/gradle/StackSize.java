package dev.calltape.gradle;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.gradle.process.JavaForkOptions;

/** Gives a forked JVM's threads the room that woven frames need, as {@code calltape run} does. */
final class StackSize {
  private static final long FACTOR = 64;
  private static final long DEFAULT_BYTES =
      System.getProperty("os.arch", "").matches("amd64|x86_64") ? 1 << 20 : 2 << 20;

  /** HotSpot refuses more. */
  private static final long MOST_BYTES = 1 << 30;

  /** HotSpot reads it after its command line. */
  private static final String OVERRIDING_OPTIONS = "_JAVA_OPTIONS";

  private static final Pattern SIZE =
      Pattern.compile("(-Xss|-XX:ThreadStackSize=)(\\d{1,10})([kKmMgG]?)");
  private static final Pattern FILE = Pattern.compile("(?:@|-XX:VMOptionsFile=)(.+)");

  private StackSize() {}

  /** Which of several sizes counts depends on the thread and the JDK, so it scales the largest. */
  static void scale(JavaForkOptions fork) {
    List<String> flags = new ArrayList<>(fork.getAllJvmArgs());
    // Those of the application plugin are a convention, which only this getter knows.
    List<String> own = fork.getJvmArgs();
    flags.addAll(own == null ? Collections.emptyList() : own);
    for (String variable :
        Arrays.asList("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", OVERRIDING_OPTIONS)) {
      flags.addAll(words(valueOf(fork, variable)));
    }
    long largest = Math.max(DEFAULT_BYTES, largestIn(flags, fork.getWorkingDir()));
    long scaled = largest > MOST_BYTES ? largest : Math.min(largest * FACTOR, MOST_BYTES);
    String flag = "-Xss" + (scaled >> 10) + "k";

    // The last provider's flags come after all others.
    fork.getJvmArgumentProviders().add(() -> Collections.singleton(flag));
    String overriding = valueOf(fork, OVERRIDING_OPTIONS);
    if (largestIn(words(overriding), fork.getWorkingDir()) > 0) {
      fork.environment(OVERRIDING_OPTIONS, overriding + " " + flag);
    }
  }

  private static long largestIn(List<String> flags, File directory) {
    long largest = 0;
    for (String flag : flags) {
      Matcher file = FILE.matcher(flag);
      for (String word : file.matches() ? wordsIn(directory, file.group(1)) : Arrays.asList(flag)) {
        largest = Math.max(largest, sizeSetBy(word));
      }
    }
    return largest;
  }

  private static long sizeSetBy(String flag) {
    Matcher size = SIZE.matcher(flag);
    if (!size.matches()) {
      return 0;
    }
    int power =
        Arrays.asList("", "k", "m", "g").indexOf(size.group(3).toLowerCase(Locale.ROOT))
            + (size.group(1).equals("-Xss") ? 0 : 1);
    return Long.parseLong(size.group(2)) << (10 * power);
  }

  private static List<String> wordsIn(File directory, String path) {
    try {
      byte[] content = Files.readAllBytes(directory.toPath().resolve(path));
      return words(new String(content, StandardCharsets.ISO_8859_1).replaceAll("#.*", ""));
    } catch (IOException theJvmWillSay) {
      return Collections.emptyList();
    }
  }

  private static String valueOf(JavaForkOptions fork, String variable) {
    return String.valueOf(fork.getEnvironment().getOrDefault(variable, ""));
  }

  private static List<String> words(String text) {
    return Arrays.asList(text.replaceAll("[\"']", "").split("\\s+", -1));
  }
}
