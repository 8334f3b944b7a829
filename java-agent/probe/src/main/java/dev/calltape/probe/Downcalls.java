package dev.calltape.probe;

import java.lang.invoke.MethodHandle;
import java.lang.reflect.Array;

/**
 * The plain events' entry points as critical downcalls, which JDK 22 and later have. These skip
 * JNI's change of thread state, which is about half of what such an event costs. The foreign
 * function API is reached by reflection, since this class is compiled for JDK 8.
 */
final class Downcalls {
  static final MethodHandle ENTER =
      link(
          0,
          "JAVA_LONG",
          "JAVA_INT",
          "JAVA_LONG",
          "JAVA_LONG",
          "JAVA_LONG",
          "JAVA_LONG",
          "JAVA_LONG");
  static final MethodHandle ENTER_BRIEF =
      link(1, "JAVA_LONG", "JAVA_INT", "JAVA_LONG", "JAVA_LONG");
  static final MethodHandle EXIT = link(2, "JAVA_LONG", "JAVA_INT", "JAVA_LONG");

  private Downcalls() {}

  /** All the functions return an int. */
  private static MethodHandle link(int function, String... parameters) {
    try {
      Class<?> layout = api("MemoryLayout");
      Object[] layouts = (Object[]) Array.newInstance(layout, parameters.length);
      for (int index = 0; index < parameters.length; index++) {
        layouts[index] = api("ValueLayout").getField(parameters[index]).get(null);
      }
      Object result = api("ValueLayout").getField("JAVA_INT").get(null);
      Object descriptor =
          api("FunctionDescriptor")
              .getMethod("of", layout, layouts.getClass())
              .invoke(null, result, layouts);
      Object address =
          api("MemorySegment")
              .getMethod("ofAddress", long.class)
              .invoke(null, Bridge.addressOf(function));
      Object[] options = (Object[]) Array.newInstance(api("Linker$Option"), 1);
      options[0] = api("Linker$Option").getMethod("critical", boolean.class).invoke(null, false);
      Object linker = api("Linker").getMethod("nativeLinker").invoke(null);
      return (MethodHandle)
          api("Linker")
              .getMethod(
                  "downcallHandle",
                  api("MemorySegment"),
                  api("FunctionDescriptor"),
                  options.getClass())
              .invoke(linker, address, descriptor, options);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("no critical downcalls", e);
    }
  }

  private static Class<?> api(String name) throws ClassNotFoundException {
    return Class.forName("java.lang.foreign.".concat(name));
  }
}
