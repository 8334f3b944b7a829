package dev.calltape.junit;

import dev.calltape.probe.Aside;
import org.jspecify.annotations.Nullable;

/**
 * A test of the JUnit Platform. Its thread may turn to other tests meanwhile, and its end may be
 * told on another thread.
 */
final class RunningTest {
  /** The test that its thread was running before. */
  final @Nullable RunningTest interrupted;

  private final Thread thread = Thread.currentThread();
  private final long[] span;
  private @Nullable Aside aside;
  private int outcome;
  private @Nullable Throwable thrown;

  RunningTest(Name name, @Nullable RunningTest interrupted) {
    this.interrupted = interrupted;
    span = Tests.begin(name);
  }

  /** On its own thread, which has no recording afterwards. */
  synchronized void pause() {
    if (outcome == 0) {
      aside = new Aside();
      aside.exchange();
    } else {
      // Another thread has told the outcome, but could not end this one's recording.
      Tests.end(span, outcome, thrown);
    }
  }

  /** Returns false if it has finished meanwhile. */
  synchronized boolean resume() {
    if (aside == null) {
      return false;
    }
    aside.exchange();
    aside = null;
    return true;
  }

  /** Returns whether this thread was running it. */
  synchronized boolean finish(int outcome, @Nullable Throwable thrown) {
    this.outcome = outcome;
    this.thrown = thrown;
    Aside paused = aside;
    if (paused == null) {
      Tests.end(span, outcome, thrown);
      return thread.equals(Thread.currentThread());
    }
    aside = null;
    paused.exchange();
    Tests.end(span, outcome, thrown);
    paused.exchange();
    return false;
  }
}
