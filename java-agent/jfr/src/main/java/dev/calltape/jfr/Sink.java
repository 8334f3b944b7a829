package dev.calltape.jfr;

import org.jspecify.annotations.Nullable;

/**
 * Takes what the JDK's recorder has seen. It is called on one thread, which is named {@code
 * calltape-jfr}.
 */
public interface Sink {
  byte NULL = 0;
  byte TEXT = 1;
  byte INTEGER = 2;

  /** The number has the bits of a {@code double}. */
  byte REAL = 3;

  byte FLAG = 4;
  byte NANOSECONDS = 5;
  byte BYTES = 6;

  /**
   * One event. Each field has a name and a kind, and its value in {@code texts} or {@code numbers}.
   * {@code frames} has a class and a method for each of {@code lines}, innermost first.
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
