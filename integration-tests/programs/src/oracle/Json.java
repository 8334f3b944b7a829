package oracle;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Prints a log. What it says of inheritance comes from reflection, and so from the JVM. */
final class Json {
  private Json() {}

  static String of(Object value) {
    if (value == null || value instanceof Number || value instanceof Boolean) {
      return String.valueOf(value);
    } else if (value instanceof String) {
      String escaped = ((String) value).replace("\\", "\\\\").replace("\"", "\\\"");
      return '"' + escaped.replace("\n", "\\n") + '"';
    } else if (value instanceof Object[]) {
      return Arrays.stream((Object[]) value)
          .map(Json::of)
          .collect(Collectors.joining(",", "[", "]"));
    } else if (value instanceof Map) {
      return ((Map<?, ?>) value)
          .entrySet().stream()
              .map(entry -> of(entry.getKey()) + ":" + of(entry.getValue()))
              .collect(Collectors.joining(",", "{", "}"));
    } else if (value instanceof StackTraceElement) {
      StackTraceElement frame = (StackTraceElement) value;
      return of(new Object[] {frame.getClassName(), frame.getMethodName()});
    }
    return of(value instanceof Class ? type((Class<?>) value) : object(value));
  }

  private static Map<String, Object> object(Object value) {
    Map<String, Object> object = new HashMap<>();
    object.put("class", value.getClass().getName());
    object.put("identity", Integer.toHexString(System.identityHashCode(value)));
    if (value instanceof List) {
      object.put("items", ((List<?>) value).toArray());
    } else if (value instanceof Throwable) {
      object.put("message", ((Throwable) value).getMessage());
      object.put("cause", ((Throwable) value).getCause());
    }
    return object;
  }

  private static Map<String, Object> type(Class<?> type) {
    Map<String, String> declarers = new HashMap<>();
    List<Object> fields = new ArrayList<>();
    for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
      List<Object> declared = new ArrayList<>();
      for (Field field : owner.getDeclaredFields()) {
        if (Modifier.isPublic(field.getModifiers())) {
          declarers.putIfAbsent(field.getName(), owner.getName());
          if (!Modifier.isStatic(field.getModifiers())) {
            declared.add(
                new Object[] {owner.getName(), field.getName(), field.getType() == int.class});
          }
        }
      }
      fields.addAll(0, declared);
    }
    Object[] supertypes = supertypes(type).toArray();
    return Map.of(
        "name",
        type.getName(),
        "supertypes",
        supertypes,
        "declarers",
        declarers,
        "fields",
        fields.toArray());
  }

  /** With the type itself. */
  private static List<String> supertypes(Class<?> type) {
    List<String> names = new ArrayList<>(List.of(type.getName()));
    if (type.getSuperclass() != null) {
      names.addAll(supertypes(type.getSuperclass()));
    }
    Arrays.stream(type.getInterfaces()).forEach(it -> names.addAll(supertypes(it)));
    return names;
  }
}
