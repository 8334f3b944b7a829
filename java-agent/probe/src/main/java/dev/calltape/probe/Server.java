package dev.calltape.probe;

import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * Where one kind of server has what is known of a request. Each path is for {@link Accessors}, and
 * begins at the object that a hook passes.
 */
final class Server {
  private static final Server[] ALL = new Server[Shared.SERVER_KINDS];

  /** To what stands for the request while it is served. */
  private String[] key = {};

  private String[] method = {};
  private String[] path = {};
  private String[] header = {};

  /** These two begin at what the hook of the answer passes. */
  private String[] keyOfAnswer = {};

  private String[] status = {};

  static {
    add(Shared.SERVER_JDK, "impl")
        .request("getRequestMethod", "getRequestURI getRawPath", "getRequestHeaders getFirst?")
        .answer("", "rcode");
    add(Shared.SERVER_TOMCAT, "getCoyoteRequest")
        .request("getMethod", "getRequestURI", "getHeader?")
        .answer("request", "response getStatus");
    String jetty = "getRequest _metaData";
    add(Shared.SERVER_JETTY, jetty)
        .request(jetty + " getMethod", jetty + " getHttpURI getPath", jetty + " getHttpFields get?")
        .answer("0", "1 getStatus");
    add(Shared.SERVER_OLD_JETTY, "")
        .request("getRequest getMethod", "getRequest getRequestURI", "getRequest getHeader?")
        .answer("0", "1 getStatus");
    add(Shared.SERVER_UNDERTOW, "")
        .request("getRequestMethod toString", "getRequestURI", "getRequestHeaders getFirst?")
        .answer("", "getStatusCode");
    add(Shared.SERVER_VERTX, "response")
        .request("method name", "path", "getHeader?")
        .answer("", "getStatusCode");
    add(Shared.SERVER_REACTOR, "")
        .request("method name", "uri", "requestHeaders get?")
        .answer("", "status code");
    add(Shared.SERVER_NETTY, "0")
        .request("1 method name", "1 uri", "1 headers get?")
        .answer("0", "1 status code");
    add(Shared.SERVER_GRPC, "0").request("", "1", "2").answer("0", "1 getCode");
    add(Shared.SERVER_GRPC_CALL, "stream").request("", "method getFullMethodName", "");
  }

  private Server() {}

  static Server of(int kind) {
    return ALL[kind];
  }

  private static Server add(int kind, String key) {
    Server server = new Server();
    server.key = steps(key);
    ALL[kind] = server;
    return server;
  }

  private Server request(String toMethod, String toPath, String toHeader) {
    method = steps(toMethod);
    path = steps(toPath);
    header = steps(toHeader);
    return this;
  }

  private void answer(String toKey, String toStatus) {
    keyOfAnswer = steps(toKey);
    status = steps(toStatus);
  }

  private static String[] steps(String path) {
    return path.isEmpty() ? new String[0] : path.split(" ", -1);
  }

  @Nullable Object keyOf(Object request) {
    return Accessors.read(request, key);
  }

  /** Null for gRPC. */
  @Nullable String methodOf(Object request) {
    if (method.length == 0) {
      return null;
    }
    String name = text(Accessors.read(request, method));
    return name == null ? "HTTP" : name;
  }

  @Nullable String pathOf(Object request) {
    return text(Accessors.read(request, path));
  }

  @Nullable String traceparentOf(Object request) {
    return header.length == 0 ? null : traceparentIn(Accessors.read(request, header));
  }

  @Nullable Object keyOfAnswer(Object response) {
    return Accessors.read(response, keyOfAnswer);
  }

  /** A number, or gRPC's constant. */
  @Nullable Object statusOf(Object response) {
    return Accessors.read(response, status);
  }

  /** Takes the header, or gRPC's metadata. To ask that for a value may run a marshaller. */
  static @Nullable String traceparentIn(@Nullable Object found) {
    if (found == null || found instanceof String) {
      return text(found);
    }
    Object pairs = Accessors.read(found, "namesAndValues");
    Object[] texts = pairs instanceof Object[] ? (Object[]) pairs : new Object[0];
    for (int index = 0; index + 1 < texts.length; index += 2) {
      if (Accessors.HEADER.equals(text(texts[index]))) {
        return text(texts[index + 1]);
      }
    }
    return null;
  }

  private static @Nullable String text(@Nullable Object found) {
    if (found instanceof byte[]) {
      return new String((byte[]) found, StandardCharsets.ISO_8859_1);
    }
    return found instanceof String ? (String) found : null;
  }
}
