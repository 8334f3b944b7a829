package dev.calltape.agent;

/** Only the runtime's jar has the real one. */
public final class FirstCall {
  private FirstCall() {}

  public static native boolean start();

  public static native boolean isImageBuild();
}
