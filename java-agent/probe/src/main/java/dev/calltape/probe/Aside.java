package dev.calltape.probe;

/**
 * A place for the recordings of a thread that turns to another test. Any thread may take them up.
 * It is empty at first. Like those of {@link Harness}, its public members never change.
 */
public final class Aside {
  private long recording;

  /** What is here becomes this thread's, and what that had is left here. */
  public synchronized void exchange() {
    recording = Recordings.swap(recording);
  }
}
