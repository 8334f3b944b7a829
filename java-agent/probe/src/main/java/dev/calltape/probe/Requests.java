package dev.calltape.probe;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The hooks that note the W3C {@code traceparent} header of the HTTP requests that are sent and
 * served. Like those of {@link Tasks}, they throw nothing.
 */
public final class Requests {
  private static final String HEADER = "traceparent";

  /**
   * Reading a header of these runs the server's code alone. A wrapper or a mock is the
   * application's.
   */
  private static final String[] SERVLET_REQUESTS = {
    "org.apache.catalina.connector.RequestFacade", "org.eclipse.jetty.", "io.undertow.servlet.spec."
  };

  private static final ThreadLocal<Requests> SERVING = new ThreadLocal<>();

  /** Filters and servlets call each other. Only the outermost stands for the request. */
  private int depth;

  /** Until its header is read, which takes reflection, and so waits for a recording. */
  private @Nullable Object request;

  private @Nullable String traceparent;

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

  public static void serving(@Nullable Object request) {
    try {
      Requests serving = SERVING.get();
      if (serving == null) {
        serving = new Requests();
        SERVING.set(serving);
      }
      if (serving.depth++ == 0 && request != null) {
        serving.begin(request);
      }
    } catch (VirtualMachineError | LinkageError unlinked) {
      // The request is served all the same.
    }
  }

  private void begin(Object served) {
    request = served;
    long recording = RecordingCount.isAny ? Recordings.current() : 0;
    String header = recording == 0 ? null : traceparent();
    if (header != null) {
      Recordings.adopt(Bridge.serve(recording, served, header, Thread.currentThread()));
    }
  }

  public static void served(@Nullable Object request) {
    try {
      Requests serving = SERVING.get();
      if (serving != null && serving.depth > 0 && --serving.depth == 0 && request != null) {
        serving.request = null;
        serving.traceparent = null;
        Tasks.left(request);
      }
    } catch (VirtualMachineError noRoom) {
      // The request has been served.
    }
  }

  /** For a recording that is about to begin. */
  static void noteIfServing(long recording) {
    Requests serving = SERVING.get();
    String header = serving == null ? null : serving.traceparent();
    if (header != null) {
      Bridge.serves(recording, header);
    }
  }

  private @Nullable String traceparent() {
    Object unread = request;
    if (unread != null) {
      request = null;
      traceparent = traceparentOf(unread);
    }
    return traceparent;
  }

  private static @Nullable String send(@Nullable String traceparent) {
    long recording = Recordings.current();
    return recording == 0 ? null : Bridge.send(recording, traceparent);
  }

  /**
   * The server's classes are out of this one's sight, and their calls here are not the
   * application's.
   */
  private static @Nullable String traceparentOf(Object request) {
    Class<?> type = request.getClass();
    long recording = Recordings.swap(0);
    try {
      if (type.getName().startsWith("sun.net.httpserver.")) {
        Class<?> exchange =
            Class.forName("com.sun.net.httpserver.HttpExchange", false, type.getClassLoader());
        Object values =
            ((Map<?, ?>) exchange.getMethod("getRequestHeaders").invoke(request)).get(HEADER);
        return values == null ? null : (String) ((List<?>) values).get(0);
      }
      for (String start : SERVLET_REQUESTS) {
        if (type.getName().startsWith(start)) {
          return (String) type.getMethod("getHeader", String.class).invoke(request, HEADER);
        }
      }
      return null;
    } catch (ReflectiveOperationException | RuntimeException | LinkageError unreadable) {
      return null;
    } finally {
      Recordings.swap(recording);
    }
  }
}
