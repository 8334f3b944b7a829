package stepping;

import com.sun.jdi.ArrayReference;
import com.sun.jdi.CharValue;
import com.sun.jdi.IncompatibleThreadStateException;
import com.sun.jdi.LocalVariable;
import com.sun.jdi.Method;
import com.sun.jdi.ObjectReference;
import com.sun.jdi.StringReference;
import com.sun.jdi.Value;
import com.sun.jdi.event.LocatableEvent;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The locals of one call. The JVM stops at a safepoint to read each, so one is read only when it
 * comes into scope, and after a store of its type.
 */
final class Locals {
  private static final int ISTORE = 54;
  private static final int ISTORE_0 = 59;
  private static final int IASTORE = 79;
  private static final int SASTORE = 86;
  private static final int IINC = 132;
  private static final int WIDE = 196;

  /** In the order of the opcodes: the letters that the signatures of what they store begin with. */
  private static final String[] STORED = {"IZCBS", "J", "F", "D", "L["};

  final Method method;
  private final Map<LocalVariable, String> texts = new HashMap<>();
  private String storedLast = "";

  Locals(Method method) {
    this.method = method;
  }

  /** It must be told of each stop. Each text is a tab, a name, an equals sign and a value. */
  Collection<String> at(LocatableEvent stop, List<LocalVariable> visible)
      throws IncompatibleThreadStateException {
    texts.keySet().retainAll(visible);
    texts.keySet().removeIf(local -> storedLast.indexOf(local.signature().charAt(0)) >= 0);
    List<LocalVariable> unknown = visible.stream().filter(it -> !texts.containsKey(it)).toList();
    if (!unknown.isEmpty()) {
      Map<LocalVariable, Value> values = stop.thread().frame(0).getValues(unknown);
      values.forEach((local, value) -> texts.put(local, describe(local.name(), value)));
    }
    storedLast = storedBy(method.bytecodes()[(int) stop.location().codeIndex()] & 0xff);
    return texts.values();
  }

  private static String storedBy(int opcode) {
    if (opcode >= ISTORE && opcode < IASTORE) {
      return STORED[opcode < ISTORE_0 ? opcode - ISTORE : (opcode - ISTORE_0) / 4];
    }
    if (opcode >= IASTORE && opcode <= SASTORE) {
      return "[";
    }
    return opcode == IINC ? STORED[0] : opcode == WIDE ? String.join("", STORED) : "";
  }

  /** An array is followed by its elements, as if they were locals. */
  private static String describe(String name, Value value) {
    StringBuilder text = new StringBuilder("\t" + name + "=" + textOf(value));
    if (value instanceof ArrayReference array) {
      int index = 0;
      for (Value element : array.getValues()) {
        text.append(describe(name + '[' + index++ + ']', element));
      }
    }
    return text.toString();
  }

  private static String textOf(Value value) {
    if (value instanceof StringReference string) {
      return '"' + string.value() + '"';
    }
    if (value instanceof ObjectReference object) {
      return object.referenceType().name();
    }
    return value instanceof CharValue ? "'" + value + "'" : String.valueOf(value);
  }
}
