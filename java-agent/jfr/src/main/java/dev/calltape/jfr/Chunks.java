package dev.calltape.jfr;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;

/**
 * Tells which chunks of a JFR file have been read before. A file is whole chunks one after another,
 * and each begins with a header that has been the same since JDK 8.
 */
final class Chunks {
  private static final int LENGTH_AT = 8;

  /** The start in nanoseconds since 1970, the duration, and the start in ticks. */
  private static final int TIMES_AT = 32;

  private static final int HEADER_BYTES = 68;
  private static final long TOLERATED_GAP_NS = 1_000_000_000;

  private long lastStartTicks = Long.MIN_VALUE;
  private long lastEndUnixNs = Long.MAX_VALUE;

  /** Returns whether there were any. */
  boolean copyUnread(Path from, Path to, Sink sink) throws IOException {
    try (RandomAccessFile in = new RandomAccessFile(from.toFile(), "r");
        FileOutputStream out = new FileOutputStream(to.toFile())) {
      long start = firstUnread(in, sink);
      for (long copied = start; copied < in.length(); ) {
        copied += in.getChannel().transferTo(copied, in.length() - copied, out.getChannel());
      }
      return start < in.length();
    }
  }

  private long firstUnread(RandomAccessFile in, Sink sink) throws IOException {
    long first = in.length();
    for (long start = 0; start < in.length(); ) {
      in.seek(start + LENGTH_AT);
      long length = in.readLong();
      if (length < HEADER_BYTES || length > in.length() - start) {
        throw new IOException("a chunk of JFR's has an impossible length");
      }
      in.seek(start + TIMES_AT);
      long startUnixNs = in.readLong();
      long durationNs = in.readLong();
      long startTicks = in.readLong();
      if (startTicks > lastStartTicks) {
        if (startUnixNs - TOLERATED_GAP_NS > lastEndUnixNs) {
          sink.problem(
              "the JDK's recorder was not read in time, so some of the JVM's activity is missing");
        }
        first = Math.min(first, start);
        lastStartTicks = startTicks;
        lastEndUnixNs = startUnixNs + durationNs;
      }
      start += length;
    }
    return first;
  }
}
