package dev.calltape.weaver;

import dev.calltape.weaver.classfile.Variables;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Finds the names of a method's parameters. One that is not known is empty. */
final class ParameterNames {
  private ParameterNames() {}

  static List<String> of(WovenMethod method) {
    if (method.suspendLambda != null) {
      List<String> names = new ArrayList<>(method.suspendLambda.names);
      names.add("");
      return names;
    }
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
   * them. So it takes the least shift at which the most parameters find a local of the first line.
   */
  private static String[] amongLocals(WovenMethod method) {
    Variables locals = new Variables(method.code);
    String[] best = new String[method.parameters.length];
    int most = find(best, method, locals, 0);
    int shifts = most > 0 || locals.count() == 0 ? 0 : method.code.maxLocals;
    for (int shift = 1; shift < shifts && most < best.length; shift++) {
      String[] names = new String[best.length];
      int found = find(names, method, locals, shift);
      if (found > most) {
        most = found;
        best = names;
      }
    }
    return best;
  }

  /** Fills in the names of the locals that lie so far above the parameters, and counts them. */
  private static int find(String[] names, WovenMethod method, Variables locals, int shift) {
    int firstLineEnd = method.lines.endOfFirst();
    int found = 0;
    for (int local = 0; local < locals.count(); local++) {
      for (int index = 0; index < names.length; index++) {
        if (names[index] == null
            && locals.slotOf(local) == method.slotOf(index) + shift
            && (shift == 0 || locals.startOf(local) < firstLineEnd)
            && locals.descriptorOf(local).equals(method.parameters[index].getDescriptor())
            && !locals.nameOf(local).equals("this")) {
          names[index] = locals.nameOf(local);
          found++;
        }
      }
    }
    return found;
  }
}
