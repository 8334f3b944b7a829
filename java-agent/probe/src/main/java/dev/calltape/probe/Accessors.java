package dev.calltape.probe;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads the objects of servers and clients, whose classes are out of the probe's sight. It calls
 * nothing that an application declares, and the calls that it makes are not recorded.
 */
final class Accessors extends ClassValue<Map<String, Object>> {
  /** The only argument that an accessor ever takes. */
  static final String HEADER = "traceparent";

  private static final String[] MAKERS = {
    "java.lang.Enum",
    "java.net.",
    "com.sun.net.",
    "sun.net.",
    "io.grpc.",
    "io.netty.",
    "io.undertow.",
    "io.vertx.",
    "okhttp3.",
    "org.apache.catalina.",
    "org.apache.coyote.",
    "org.apache.hc.",
    "org.eclipse.jetty.",
    "reactor.netty."
  };
  private static final Accessors BY_CLASS = new Accessors();
  private static final Object NONE = new Object();

  private static final ThreadLocal<@Nullable Object> READING = new ThreadLocal<>();

  private Accessors() {}

  /** An accessor may be a start method. */
  static boolean isReading() {
    return READING.get() != null;
  }

  @Override
  protected Map<String, Object> computeValue(Class<?> type) {
    return new ConcurrentHashMap<>();
  }

  /**
   * Follows a path, and gives null where it cannot. A step is the name of a method or a field, a
   * method's name and {@code ?} to ask for the header, or a digit for an element of an array.
   */
  static @Nullable Object read(@Nullable Object start, String... path) {
    long recording = RecordingCount.isAny && Recordings.current() != 0 ? Recordings.swap(0) : 0;
    try {
      READING.set(NONE);
      Object reached = start;
      for (String step : path) {
        reached = reached == null ? null : step(reached, step);
      }
      return reached;
    } catch (ReflectiveOperationException | RuntimeException | LinkageError unreadable) {
      return null;
    } finally {
      READING.set(null);
      if (recording != 0) {
        Recordings.swap(recording);
      }
    }
  }

  static boolean has(Object object, String step) {
    return find(object.getClass(), step) != NONE;
  }

  private static @Nullable Object step(Object object, String step)
      throws ReflectiveOperationException {
    if (object instanceof Object[]) {
      return ((Object[]) object)[step.charAt(0) - '0'];
    }
    Object member = find(object.getClass(), step);
    if (member instanceof Method) {
      Method method = (Method) member;
      return step.endsWith("?") ? method.invoke(object, HEADER) : method.invoke(object);
    }
    return member instanceof Field ? ((Field) member).get(object) : null;
  }

  private static Object find(Class<?> type, String step) {
    Map<String, Object> known = BY_CLASS.get(type);
    Object member = known.get(step);
    if (member == null) {
      member = lookUp(type, step);
      known.put(step, member);
    }
    return member;
  }

  private static Object lookUp(Class<?> type, String step) {
    try {
      Member member = memberOf(type, step);
      for (String maker : MAKERS) {
        if (member != null && member.getDeclaringClass().getName().startsWith(maker)) {
          ((AccessibleObject) member).setAccessible(true);
          return member;
        }
      }
      return NONE;
    } catch (RuntimeException | LinkageError unreadable) {
      return NONE;
    }
  }

  private static @Nullable Member memberOf(Class<?> type, String step) {
    try {
      return step.endsWith("?")
          ? type.getMethod(step.substring(0, step.length() - 1), String.class)
          : type.getMethod(step);
    } catch (NoSuchMethodException isField) {
      for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
        for (Field field : owner.getDeclaredFields()) {
          if (field.getName().equals(step)) {
            return field;
          }
        }
      }
      return null;
    }
  }
}
