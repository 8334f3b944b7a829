package dev.calltape.jfr;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import jdk.jfr.Recording;
import jdk.jfr.RecordingState;
import jdk.jfr.consumer.RecordingFile;

/**
 * One recording of the JDK's, which is dumped and read again and again. JFR's own streaming came
 * only with JDK 14, and gives no way to wait for all that has happened.
 */
final class Harvester implements AutoCloseable {
  /** How long JFR keeps a chunk for the next harvest. Each dump copies that much again. */
  private static final Duration KEPT = Duration.ofSeconds(10);

  private static final int EXIT_PATIENCE_MS = 5000;
  private static final int EXIT_POLL_MS = 5;

  private final Sink sink;
  private final Chunks chunks = new Chunks();
  private final Recording recording = new Recording();
  private final Path directory = Files.createTempDirectory("calltape-jfr-");
  private final Path dumped = directory.resolve("dumped.jfr");
  private final Path last = directory.resolve("last.jfr");
  private final Path unread = directory.resolve("unread.jfr");

  Harvester(Sink sink) throws IOException {
    this.sink = sink;
    try {
      recording.setName("calltape");
      recording.setSettings(Selection.settings());
      recording.setToDisk(true);
      recording.setMaxAge(KEPT);
      recording.setDestination(last);
      recording.setDumpOnExit(true);
      recording.start();
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
  }

  /** Passes on what is new. Returns false once the recording has ended. */
  boolean harvest(boolean isExiting) throws IOException {
    if (!isExiting && dump()) {
      read(dumped);
      return true;
    }
    // JFR's own shutdown hook stops the recording and then deletes its chunks. Stopping it here
    // would
    // race with that, so this waits for the hook to write the destination.
    awaitClosing();
    read(last);
    if (!isExiting && !isJvmExiting()) {
      sink.problem(
          "the JDK's recording was stopped from outside, so the JVM's later activity is missing");
    }
    return false;
  }

  /** Returns false if someone else has stopped the recording. */
  private boolean dump() throws IOException {
    try {
      if (recording.getState() == RecordingState.RUNNING) {
        recording.dump(dumped);
        return true;
      }
    } catch (IOException | RuntimeException e) {
      if (recording.getState() == RecordingState.RUNNING) {
        throw e;
      }
    }
    return false;
  }

  private void awaitClosing() {
    for (int waitedMs = 0;
        waitedMs < EXIT_PATIENCE_MS && recording.getState() != RecordingState.CLOSED;
        waitedMs += EXIT_POLL_MS) {
      try {
        Thread.sleep(EXIT_POLL_MS);
      } catch (InterruptedException notForUs) {
        // The wait is bounded anyway.
      }
    }
  }

  private static boolean isJvmExiting() {
    try {
      Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
      return false;
    } catch (IllegalStateException exiting) {
      return true;
    }
  }

  private void read(Path file) throws IOException {
    if (chunks.copyUnread(file, unread, sink)) {
      try (RecordingFile events = new RecordingFile(unread)) {
        while (events.hasMoreEvents()) {
          Activities.pass(events.readEvent(), sink);
        }
      }
    }
  }

  @Override
  public void close() throws IOException {
    try {
      // Where JFR may not write the destination, it complains on stdout.
      recording.setDestination(null);
    } catch (IllegalStateException stopped) {
      // It has been written already.
    }
    recording.close();
    for (Path path : new Path[] {dumped, last, unread, directory}) {
      Files.deleteIfExists(path);
    }
  }
}
