package dev.calltape.probe;

import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The hooks in Netty's codecs of HTTP/1. Nothing there leads from a response or a piece of a body
 * to its request, but each channel has them in order.
 */
public final class Channels {
  private static final String MESSAGES = "io.netty.handler.codec.http.";

  /** On one channel. A server that writes its answers as bytes is never seen to answer. */
  private static final int MAX_OPEN = 128;

  /**
   * The requests that have no answer yet. A reference is its request's key, since a handler may
   * drop the request before it answers. A channel stays on one thread.
   */
  private static final ThreadLocal<Map<Object, ArrayDeque<WeakReference<Object>>>> OPEN =
      new ThreadLocal<>();

  private Channels() {}

  /** A decoder passes this message on. */
  public static @Nullable Object reading(Object context, @Nullable Object message) {
    try {
      if (message == null || !message.getClass().getName().startsWith(MESSAGES)) {
        return null;
      }
      if (!Accessors.has(message, "uri")) {
        ArrayDeque<WeakReference<Object>> open = openOn(context, false);
        WeakReference<Object> key = open == null ? null : open.peekLast();
        return key == null
            ? null
            : Served.further(new @Nullable Object[] {key, key.get()}, Shared.SERVER_NETTY);
      }
      ArrayDeque<WeakReference<Object>> open = hasOwnHooks(context) ? null : openOn(context, true);
      if (open == null) {
        return null;
      }
      if (open.size() == MAX_OPEN) {
        open.remove();
      }
      open.add(new WeakReference<>(message));
      return Served.within(new Object[] {open.getLast(), message}, Shared.SERVER_NETTY);
    } catch (VirtualMachineError noRoom) {
      return null;
    }
  }

  /** An encoder is given this message. */
  public static void writing(Object context, Object message) {
    try {
      if (RecordingCount.isAny && Accessors.has(message, "uri")) {
        Requests.sent(message, "headers", "get?");
      }
      ArrayDeque<WeakReference<Object>> open = openOn(context, false);
      Object status = open == null ? null : Accessors.read(message, "status", "code");
      if (open != null && status instanceof Integer && Served.isFinal((Integer) status)) {
        Served.answers(open.poll(), message, Shared.SERVER_NETTY);
      }
    } catch (VirtualMachineError noRoom) {
      // The request is then taken to have no answer.
    }
  }

  private static boolean hasOwnHooks(Object context) {
    Object last = Accessors.read(context, "pipeline", "last");
    String handler = last == null ? "" : last.getClass().getName();
    return handler.startsWith("io.vertx.") || handler.startsWith("reactor.netty.");
  }

  private static @Nullable ArrayDeque<WeakReference<Object>> openOn(
      Object context, boolean isAdded) {
    Map<Object, ArrayDeque<WeakReference<Object>>> all = OPEN.get();
    if (all == null && isAdded) {
      all = new WeakHashMap<>();
      OPEN.set(all);
    }
    // A pipeline has its identity for a hash, where a channel asks its id.
    Object pipeline = all == null ? null : Accessors.read(context, "pipeline");
    if (all == null || pipeline == null) {
      return null;
    }
    if (isAdded && !all.containsKey(pipeline)) {
      all.put(pipeline, new ArrayDeque<>(2));
    }
    return all.get(pipeline);
  }
}
