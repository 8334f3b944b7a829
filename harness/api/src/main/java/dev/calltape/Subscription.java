package dev.calltape;

/** Something that goes on in the background until it is closed. */
public interface Subscription extends AutoCloseable {
  /** A callback that is running may still finish. A second call does nothing. */
  @Override
  void close();
}
