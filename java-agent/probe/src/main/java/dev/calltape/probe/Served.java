package dev.calltape.probe;

import org.jspecify.annotations.Nullable;

/**
 * The hooks in servers. Each takes a kind of {@link Server}. Like those of {@link Tasks}, they
 * throw nothing.
 */
public final class Served {
  private static final int SERVER_ERROR = 500;

  private Served() {}

  /** The server works on a request, perhaps not for the first time. */
  public static @Nullable Object within(@Nullable Object request, int server) {
    try {
      return request == null || isWebSocket(request, server)
          ? null
          : new Serving(Server.of(server), request).begin(true);
    } catch (VirtualMachineError noRoom) {
      return null;
    }
  }

  /** It is not the first time. */
  public static @Nullable Object further(@Nullable Object request, int server) {
    try {
      return request == null ? null : new Serving(Server.of(server), request).begin(false);
    } catch (VirtualMachineError noRoom) {
      return null;
    }
  }

  public static @Nullable Object called(Object stream, Object method, Object headers) {
    try {
      return within(new Object[] {stream, method, headers}, Shared.SERVER_GRPC);
    } catch (VirtualMachineError noRoom) {
      return null;
    }
  }

  /** Takes the key of a request. */
  public static @Nullable Object resumed(@Nullable Object key) {
    try {
      return Serving.anyKnown && key != null ? new Serving(null, key).begin(false) : null;
    } catch (VirtualMachineError noRoom) {
      return null;
    }
  }

  /** A context of Vert.x gives a handler this event. */
  public static @Nullable Object dispatching(@Nullable Object event) {
    try {
      String type = event == null ? "" : event.getClass().getName();
      if (type.startsWith("io.vertx.core.http.impl.") && type.contains("ServerRequest")) {
        return within(event, Shared.SERVER_VERTX);
      }
      return Serving.anyKnown ? resumed(Accessors.read(Thread.currentThread(), "context")) : null;
    } catch (VirtualMachineError noRoom) {
      return null;
    }
  }

  /** The response has its status. */
  public static void answers(Object response, int server) {
    try {
      if (Serving.anyKnown) {
        tell(Server.of(server).keyOfAnswer(response), Server.of(server).statusOf(response));
      }
    } catch (VirtualMachineError noRoom) {
      // The request is then taken to have no answer.
    }
  }

  public static void answers(@Nullable Object request, @Nullable Object response, int server) {
    try {
      if (Serving.anyKnown && response != null) {
        answers(new Object[] {request, response}, server);
      }
    } catch (VirtualMachineError noRoom) {
      // As above.
    }
  }

  /** The server sends an error of its own, unless it has answered. */
  public static void fails(Object key) {
    try {
      if (Serving.anyKnown) {
        tell(key, SERVER_ERROR);
      }
    } catch (VirtualMachineError noRoom) {
      // As above.
    }
  }

  /** The server will use this key for another request. */
  public static void recycles(Object key) {
    try {
      if (Serving.anyKnown) {
        Bridge.forgetRequest(key);
      }
    } catch (VirtualMachineError noRoom) {
      // As above.
    }
  }

  /** Reactor Netty takes its frames where it takes requests. */
  private static boolean isWebSocket(Object request, int server) {
    return server == Shared.SERVER_REACTOR && request.getClass().getName().contains("Websocket");
  }

  /** Whether a status is the last for its request, unlike 100 Continue. */
  static boolean isFinal(int status) {
    return status >= 200 || status == 101;
  }

  private static void tell(@Nullable Object key, @Nullable Object status) {
    if (key != null && status instanceof Enum) {
      Bridge.answer(key, 0, ((Enum<?>) status).name());
    } else if (key != null && status instanceof Integer && isFinal((Integer) status)) {
      Bridge.answer(key, (Integer) status, null);
    }
  }
}
