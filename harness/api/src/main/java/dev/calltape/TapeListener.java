package dev.calltape;

/**
 * Is told what a tape gains: see {@link Tape#follow}. All calls come on one daemon thread, in the
 * tape's order. An exception from one goes to that thread's uncaught exception handler, and the
 * next call still comes.
 */
public interface TapeListener {
  /** A recording has ended, and the option {@code keep} has not discarded it. */
  default void onRecording(RecordingSummary recording) {}

  /** An event of an {@link EventType}. */
  default void onEvent(Event event) {}

  /** The tape has been closed, or its JVM has died. */
  default void onEnd() {}

  /** The tape cannot be read any further. This is called in place of {@link #onEnd}. */
  default void onFailure(RuntimeException failure) {
    throw failure;
  }
}
