package dev.calltape.probe;

import org.jspecify.annotations.Nullable;

/**
 * One of the {@link Scopes} in which a thread works on a request. The first is the root of the
 * request's recording, and each later one a branch of that. The request is read only once it is
 * recorded.
 */
final class Serving {
  /** Until a request is recorded, none is looked up. */
  static volatile boolean anyKnown;

  private static final ThreadLocal<@Nullable Serving> INNERMOST = new ThreadLocal<>();

  /** Null if only the key is at hand. */
  private final @Nullable Server server;

  private final Object request;
  private final @Nullable Serving outer = INNERMOST.get();

  /** The handle of other work, which is put aside meanwhile. */
  private long aside;

  private boolean hasHandle;

  Serving(@Nullable Server server, Object request) {
    this.server = server;
    this.request = request;
  }

  /** Returns the token. */
  Object begin(boolean mayBeNew) {
    INNERMOST.set(this);
    try {
      turnToRequest(mayBeNew);
    } catch (VirtualMachineError noRoom) {
      // The end still has to undo what was done.
    }
    return this;
  }

  private void turnToRequest(boolean mayBeNew) {
    long current = RecordingCount.isAny ? Recordings.live() : 0;
    if (current == 0 && !anyKnown && !Recordings.mayStart(Shared.REQUEST)) {
      return;
    }
    Object key = server == null ? request : server.keyOf(request);
    if (key == null) {
      return;
    }
    long found = Bridge.goOnServing(current, key, request, Thread.currentThread());
    if (found == Shared.SERVED_HERE || (found == Shared.UNKNOWN_REQUEST && server == null)) {
      return;
    }
    if (found != 0 && found != Shared.UNKNOWN_REQUEST) {
      Recordings.adopt(found);
      hasHandle = true;
    } else if (current == 0 || Bridge.givesWay(current)) {
      aside = current == 0 ? 0 : Recordings.swap(0);
      if (mayBeNew && found == Shared.UNKNOWN_REQUEST && Recordings.mayStart(Shared.REQUEST)) {
        record(key);
      }
    } else if (mayBeNew && found == Shared.UNKNOWN_REQUEST) {
      anyKnown = true;
      Bridge.passOver(key, true);
    }
  }

  private void record(Object key) {
    anyKnown = true;
    long recording = Recordings.start(Shared.REQUEST, null);
    if (recording == 0) {
      Bridge.passOver(key, false);
    } else if (Bridge.enterRequest(recording, request)) {
      hasHandle = true;
    } else {
      Recordings.end();
    }
  }

  void end(@Nullable Object thrown) {
    INNERMOST.set(outer);
    if (hasHandle
        && Bridge.leaveRequest(Recordings.current(), request, Values.describe(thrown), thrown)) {
      Recordings.end();
    }
    if (aside != 0) {
      Recordings.swap(aside);
    }
  }

  /** For a recording that is about to begin. */
  static void label(long recording) {
    Serving serving = INNERMOST.get();
    if (serving == null || serving.server == null) {
      return;
    }
    Server server = serving.server;
    Object request = serving.request;
    Object key = server.keyOf(request);
    String path = server.pathOf(request);
    if (key != null && path != null) {
      anyKnown = true;
      Object context = server == Server.of(Shared.SERVER_VERTX) ? ownContextOf(request) : null;
      Bridge.serves(
          recording, key, context, server.methodOf(request), path, server.traceparentOf(request));
    }
  }

  /** Vert.x runs each callback of a request on that. */
  private static @Nullable Object ownContextOf(Object request) {
    Object context = Accessors.read(request, "context");
    return context != null && context.getClass().getName().contains("Duplicated") ? context : null;
  }
}
