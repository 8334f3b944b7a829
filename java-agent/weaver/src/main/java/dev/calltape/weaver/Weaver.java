package dev.calltape.weaver;

import dev.calltape.weaver.classfile.ClassFile;
import dev.calltape.weaver.classfile.Code;
import dev.calltape.weaver.classfile.Method;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassTooLargeException;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.Opcodes;

/**
 * Puts probes into a class. A pure function: the same bytes and options always give the same
 * result, no class is loaded, and nothing but method bodies changes.
 *
 * <p>No lambdas: the weaver runs inside class loading, where linking one may need the very class
 * being loaded. And nothing of the JDK whose initialiser reads a property, as that of sorting does:
 * a security manager that refuses would break it for the application too.
 */
public final class Weaver {
  /** Each method that cannot be woven costs a pass over its class. */
  private static final int MAX_PASSES = 100;

  /** More integers than a class can have sites. */
  private static final int PLACEHOLDERS = 1 << 20;

  private Weaver() {}

  public static String nameOf(byte[] classFile) {
    return new ClassReader(classFile).getClassName();
  }

  /**
   * Leaves out, with a note, each method that cannot be woven.
   *
   * @throws IllegalArgumentException if the class cannot be read, or none of it can be woven
   */
  public static Weaving weave(byte[] original, WeavingOptions options) {
    ClassFile file = new ClassFile(original);
    if (calls(file, options.probe)
        || calls(file, options.busyProbe)
        || calls(file, options.probeClass("Scopes"))) {
      return new Weaving(file.name, 0);
    }
    if (!options.has(Shared.PROBES)) {
      return finish(new Weaving(file.name, 0), file, original, options);
    }
    int firstPlaceholder = unusedIntegers(file);
    Map<String, String> leftOut = new HashMap<>();
    Set<String> tooLong = new HashSet<>();
    ClassFlows flows = options.has(Shared.STEPS) ? new ClassFlows(file, original) : null;
    int maxSites = Integer.MAX_VALUE;
    for (int pass = 0; pass < MAX_PASSES; pass++) {
      Weaving weaving = new Weaving(file.name, firstPlaceholder);
      ClassProbes probes =
          new ClassProbes(
              new WovenClass(file, weaving, options), flows, leftOut, tooLong, maxSites);
      try {
        byte[] probed = probes.add();
        if (!probes.isOutdated) {
          return finish(weaving, file, probed, options);
        }
      } catch (MethodTooLargeException e) {
        String method = e.getMethodName() + e.getDescriptor();
        boolean hadSteps =
            flows != null && flows.giveUp(method, "their probes would take it past 64 KB");
        if (!hadSteps && (!options.has(Shared.TEST_LINES) || !tooLong.add(method))) {
          leftOut.put(method, "probes would take it past 64 KB");
        }
      } catch (ClassTooLargeException e) {
        maxSites =
            Math.max(0, weaving.siteCount() - (e.getConstantPoolCount() - 0xffff) - pass * 64);
      } catch (RuntimeException | AssertionError e) {
        // The latter is how ASM refuses some malformed descriptors.
        if (leftOut.put(probes.currentMethod(), String.valueOf(e.getMessage())) != null) {
          throw new IllegalArgumentException(e.toString(), e);
        }
      }
    }
    throw new IllegalArgumentException("too many of its methods cannot be woven");
  }

  private static Weaving finish(
      Weaving weaving, ClassFile file, byte[] probed, WeavingOptions options) {
    List<Hook> hooks = Hook.parse(options);
    byte[] hooked = probed;
    try {
      hooks.addAll(TaskHooks.in(file, options));
      hooked = hooks.isEmpty() ? probed : ClassHooks.addTo(probed, hooks, options);
      weaving.hasHook = !hooks.isEmpty();
    } catch (RuntimeException e) {
      weaving.report.losses.add(
          "work is not followed through " + weaving.report.className + ": " + e);
    }
    weaving.complete(hooked);
    return weaving;
  }

  /** A constant alone says nothing: a redefined class keeps those of its earlier versions. */
  private static boolean calls(ClassFile file, String className) {
    if (!file.refersTo(className)) {
      return false;
    }
    for (Method method : file.methods) {
      Code code = method.code;
      for (int pc = 0; code != null && pc < code.length; pc = code.after(pc)) {
        if (code.opcodeAt(pc) == Opcodes.INVOKESTATIC && code.ownerAt(pc).equals(className)) {
          return true;
        }
      }
    }
    return false;
  }

  /** The start of a range that is not among the constants, since ASM finds those by their value. */
  private static int unusedIntegers(ClassFile file) {
    int start = 0x4354_0000;
    for (int used : file.integers()) {
      if (used >= start && used - start < PLACEHOLDERS) {
        start = Math.addExact(used, 1);
      }
    }
    return start;
  }
}
