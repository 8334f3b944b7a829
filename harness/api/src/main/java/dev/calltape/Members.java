package dev.calltape;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What reflection says of a member's name. It links the class, but does not initialise it. */
final class Members {
  private Members() {}

  /**
   * Whether a call of it would be recorded under default options, as the JDK's own code is not.
   *
   * @throws IllegalArgumentException if the type has no such method
   */
  static boolean isRecordable(Class<?> type, String name) {
    if (name.equals("<init>") && type.getDeclaredConstructors().length > 0) {
      return !isOfJdk(type.getClassLoader());
    }
    List<Method> all = new ArrayList<>(Arrays.asList(type.getDeclaredMethods()));
    for (Class<?> base = type.getSuperclass(); base != null; base = base.getSuperclass()) {
      all.addAll(instanceMethods(base.getDeclaredMethods()));
    }
    all.addAll(instanceMethods(type.getMethods()));
    for (Method method : all) {
      if (method.getName().equals(name)) {
        return Modifier.isAbstract(method.getModifiers())
            || !isOfJdk(method.getDeclaringClass().getClassLoader());
      }
    }
    all.removeIf(method -> method.isSynthetic() || method.getDeclaringClass() == Object.class);
    throw new IllegalArgumentException(
        type.getName()
            + " has no method "
            + name
            + "; it has "
            + all.stream().map(Method::getName).collect(Collectors.toCollection(TreeSet::new)));
  }

  /**
   * The class whose field the name means.
   *
   * @throws IllegalArgumentException if the type has no such field
   */
  static Class<?> declarerOfField(Class<?> type, String name) {
    TreeSet<String> names = new TreeSet<>();
    for (Class<?> base = type; base != null; base = base.getSuperclass()) {
      Arrays.stream(base.getDeclaredFields()).forEach(field -> names.add(field.getName()));
      if (names.contains(name)) {
        return base;
      }
    }
    throw new IllegalArgumentException(
        type.getName() + " has no field " + name + "; it has " + names);
  }

  /** A static method goes only by the class that declares it. */
  private static List<Method> instanceMethods(Method[] methods) {
    return Arrays.stream(methods)
        .filter(method -> !Modifier.isStatic(method.getModifiers()))
        .collect(Collectors.toList());
  }

  private static boolean isOfJdk(@Nullable ClassLoader loader) {
    return loader == null || loader == ClassLoader.getSystemClassLoader().getParent();
  }
}
