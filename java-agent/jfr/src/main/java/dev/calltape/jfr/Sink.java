package dev.calltape.jfr;

import org.jspecify.annotations.Nullable;

/**
 * Takes what the JDK's recorder has seen. It is called on one thread, which is named {@code
 * calltape-jfr}.
 */
public interface Sink {
  /**
   * One event. Each field has a name and a kind from {@link Shared}, and its value in {@code texts}
   * or {@code numbers}. {@code frames} has a class and a method for each of {@code lines},
   * innermost first.
   */
  void activity(
      String name,
      long startUnixNs,
      long durationNs,
      long threadId,
      String threadName,
      String[] fieldNames,
      byte[] kinds,
      long[] numbers,
      @Nullable String[] texts,
      String[] frames,
      int[] lines);

  /** A line for the user: some activity is missing. */
  void problem(String line);

  /** A failure in words for the user. */
  String describe(Throwable failure);
}
