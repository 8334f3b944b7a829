package dev.calltape.weaver;

import dev.calltape.weaver.classfile.Variables;
import java.util.Arrays;
import java.util.List;

/** Finds the names of a method's parameters. One that is not known is empty. */
final class ParameterNames {
  private ParameterNames() {}

  static List<String> of(WovenMethod method) {
    String[] names = method.declared.declaredParameterNames(method.parameters.length);
    List<String> list = Arrays.asList(names);
    if (list.contains("")) {
      String[] ofLocals = amongLocals(method);
      for (int index = 0; index < names.length; index++) {
        if (names[index].isEmpty() && ofLocals[index] != null) {
          // Kotlin's name for a setter's parameter is no name to read.
          names[index] = ofLocals[index].equals("<set-?>") ? "value" : ofLocals[index];
        }
      }
    }
    return list;
  }

  /**
   * Where another agent's advice has copied the arguments to higher slots, the names have gone with
   * them. So it takes the locals of the first line that lie the fewest slots above their
   * parameters.
   */
  private static String[] amongLocals(WovenMethod method) {
    Variables locals = new Variables(method.code);
    String[] names = new String[method.parameters.length];
    int firstLineEnd = method.lines.endOfFirst();
    int leastShift = Integer.MAX_VALUE;
    for (int local = 0; local < locals.count(); local++) {
      for (int index = 0; index < names.length; index++) {
        int shift = locals.slotOf(local) - method.slotOf(index);
        boolean isPlacedSo =
            shift == 0
                || (shift > 0 && shift <= leastShift && locals.startOf(local) < firstLineEnd);
        if (isPlacedSo
            && locals.descriptorOf(local).equals(method.parameters[index].getDescriptor())
            && !locals.nameOf(local).equals("this")) {
          if (shift < leastShift) {
            leastShift = shift;
            Arrays.fill(names, null);
          }
          names[index] = names[index] == null ? locals.nameOf(local) : names[index];
        }
      }
    }
    return names;
  }
}
