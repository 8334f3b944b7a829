package dev.calltape.probe;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.Arrays;

/**
 * Tells the native library what JVMTI would, where classes were woven ahead of time. Lists have a
 * line for each item.
 */
final class Mirror {
  private static final String[] PRIMITIVES = {
    "boolean", "byte", "short", "char", "int", "long", "float", "double", "void"
  };

  /** Reflection hides these, which the value recorders read. */
  private static final String MEMBER_FIELDS =
      "clazz Ljava/lang/Class; 0\nname Ljava/lang/String; 0\nmodifiers I 0\nparameterTypes [Ljava/lang/Class; 0\n";

  private Mirror() {}

  static String descriptor(Class<?> type) {
    String name = type.getName();
    if (type.isPrimitive()) {
      return String.valueOf("ZBSCIJFDV".charAt(Arrays.asList(PRIMITIVES).indexOf(name)));
    }
    // A hidden class's name ends in a slash and an address.
    String internal = name.replaceFirst("/[^;]*", "").replace('.', '/');
    return type.isArray() ? internal : "L" + internal + ";";
  }

  static Object[] interfaces(Class<?> type) {
    return type.getInterfaces();
  }

  /**
   * Name, descriptor and modifiers, for a class that has no table. It may load the fields' classes.
   */
  static String fields(Class<?> type) {
    if (type == Field.class || type == Method.class || type == Constructor.class) {
      return MEMBER_FIELDS;
    }
    StringBuilder fields = new StringBuilder();
    for (Field field : declaredFields(type)) {
      fields.append(field.getName()).append(' ').append(descriptor(field.getType()));
      fields.append(' ').append(field.getModifiers()).append('\n');
    }
    return fields.toString();
  }

  /** Under a security manager, the application's frames must not count against the runtime's. */
  private static Field[] declaredFields(Class<?> type) {
    try {
      return type.getDeclaredFields();
    } catch (SecurityException denied) {
      return AccessController.doPrivileged((PrivilegedAction<Field[]>) type::getDeclaredFields);
    }
  }

  /** Class, method, file and line, parted by NUL. */
  static String stack(int most) {
    StringBuilder frames = new StringBuilder();
    StackTraceElement[] all = new Throwable().getStackTrace();
    for (StackTraceElement frame : Arrays.copyOf(all, Math.min(most, all.length))) {
      frames.append(frame.getClassName()).append('\0').append(frame.getMethodName()).append('\0');
      frames.append(frame.getFileName() == null ? "" : frame.getFileName()).append('\0');
      frames.append(frame.getLineNumber()).append('\n');
    }
    return frames.toString();
  }

  static long identityHash(Object object) {
    return System.identityHashCode(object);
  }
}
