package dev.calltape.agent;

/** A reason not to record, worded for the user. */
final class StartupException extends Exception {
  private static final long serialVersionUID = 1;

  StartupException(String message) {
    super(message);
  }
}
