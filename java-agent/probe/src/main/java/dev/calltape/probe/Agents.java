package dev.calltape.probe;

import org.jspecify.annotations.Nullable;

/** The hooks that tell of other agents, and of the mocking libraries among them. */
public final class Agents {
  private Agents() {}

  /** The new agent's JVMTI environments exist, and none of its code has run. */
  public static void attached() {
    if (Control.isStarted) {
      Bridge.weaveLast();
    }
  }

  /** Mockito has made a mock or a spy. */
  public static void createdMock(@Nullable Object mock, @Nullable Object settings) {
    define(mock, settings, false);
  }

  public static void mocked(@Nullable Object mock) {
    define(mock, null, false);
  }

  public static void spied(@Nullable Object spy) {
    define(spy, null, true);
  }

  /** Also outside a recording, since a later one may meet it. */
  private static void define(@Nullable Object mock, @Nullable Object settings, boolean isSpy) {
    try {
      if (Control.isStarted && mock != null) {
        Bridge.defineMock(Values.describeMock(mock), settings, isSpy);
      }
    } catch (VirtualMachineError noRoom) {
      // It must not replace a result.
    }
  }

  /** A mock is about to run the real code of this {@code Method}. */
  public static void callsReal(@Nullable Object method) {
    try {
      long recording = !RecordingCount.isAny ? 0 : Recordings.current();
      if (recording != 0) {
        Bridge.expectRealCall(recording, method);
      }
    } catch (VirtualMachineError noRoom) {
      // It must not replace a result or an exception.
    }
  }

  /** Mockito has injected a mock, or copied a field to a spy. */
  public static void setField(Object field, @Nullable Object owner) {
    try {
      int site = !RecordingCount.isAny ? 0 : Bridge.mockitosWriteSite();
      if (site != 0) {
        Handles.wroteReflectively(field, owner, site);
      }
    } catch (VirtualMachineError noRoom) {
      // As above.
    }
  }

  /** A hook that also sees throws has to pass a local. */
  public static void calledReal(@Nullable Object unused) {
    callsReal(null);
  }
}
