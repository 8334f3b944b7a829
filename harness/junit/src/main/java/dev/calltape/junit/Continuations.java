package dev.calltape.junit;

import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads Kotlin's continuations by their fields, since their methods may be woven. */
final class Continuations {
  /** Of a suspend function, of a scope such as {@code withContext}, and of the debug probes. */
  private static final List<String> CALLERS = Arrays.asList("completion", "uCont", "delegate");

  private static final ClassValue<Optional<Field>> CALLER =
      new ClassValue<Optional<Field>>() {
        @Override
        protected Optional<Field> computeValue(Class<?> type) {
          if (type.getName().startsWith("kotlin")) {
            for (Field field : type.getDeclaredFields()) {
              if (CALLERS.contains(field.getName())) {
                field.setAccessible(true);
                return Optional.of(field);
              }
            }
          }
          return type.getSuperclass() == null ? Optional.empty() : get(type.getSuperclass());
        }
      };

  private Continuations() {}

  /** The continuation that gets its result, or null at the start of a coroutine. */
  static @Nullable Object callerOf(Object continuation) throws IllegalAccessException {
    Optional<Field> caller = CALLER.get(continuation.getClass());
    return caller.isPresent() ? caller.get().get(continuation) : null;
  }

  static boolean isSuspension(@Nullable Object result) {
    return result instanceof Enum && ((Enum<?>) result).name().equals("COROUTINE_SUSPENDED");
  }
}
