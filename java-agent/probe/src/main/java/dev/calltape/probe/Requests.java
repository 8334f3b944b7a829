package dev.calltape.probe;

import static dev.calltape.probe.Accessors.HEADER;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The hooks that note the W3C {@code traceparent} header of the HTTP requests that are sent. Like
 * those of {@link Tasks}, they throw nothing.
 */
public final class Requests {
  private Requests() {}

  public static void header(@Nullable Object name, @Nullable Object value) {
    try {
      if (RecordingCount.isAny
          && name instanceof String
          && value instanceof String
          && HEADER.equalsIgnoreCase((String) name)) {
        send((String) value);
      }
    } catch (VirtualMachineError noRoom) {
      // The request is sent all the same.
    }
  }

  /**
   * Takes the headers that {@code HttpClient} copies from a request, and adds one for {@code
   * propagate}.
   */
  public static Map<String, List<String>> sending(Map<String, List<String>> headers) {
    try {
      return !RecordingCount.isAny ? headers : withTraceparent(headers);
    } catch (VirtualMachineError noRoom) {
      return headers;
    }
  }

  private static Map<String, List<String>> withTraceparent(Map<String, List<String>> headers) {
    List<String> given = headers.get(HEADER);
    String added = send(given == null || given.isEmpty() ? null : given.get(0));
    if (added == null) {
      return headers;
    }
    Map<String, List<String>> extended = new LinkedHashMap<>(headers);
    extended.put(HEADER, Collections.singletonList(added));
    return extended;
  }

  public static void byOkHttp(Object chain) {
    try {
      sent(chain, "request", "header?");
    } catch (VirtualMachineError noRoom) {
      // The request is sent all the same.
    }
  }

  public static void byApache(@Nullable Object request) {
    try {
      sent(request, "getFirstHeader?", "getValue");
    } catch (VirtualMachineError noRoom) {
      // The request is sent all the same.
    }
  }

  /**
   * A call that had to wait for its channel is started again, within whichever call opened that.
   */
  public static void byGrpc(@Nullable Object listener, @Nullable Object metadata) {
    try {
      if (listener != null && !listener.getClass().getName().endsWith("$DelayedListener")) {
        sent(metadata);
      }
    } catch (VirtualMachineError noRoom) {
      // The request is sent all the same.
    }
  }

  static void sent(@Nullable Object request, String... toHeader) {
    if (RecordingCount.isAny && Recordings.current() != 0) {
      header(HEADER, Server.traceparentIn(Accessors.read(request, toHeader)));
    }
  }

  private static @Nullable String send(@Nullable String traceparent) {
    long recording = Recordings.current();
    return recording == 0 ? null : Bridge.send(recording, traceparent);
  }
}
