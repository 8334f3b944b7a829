package dev.calltape.weaver;

import java.util.LinkedHashMap;
import java.util.Map;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassTooLargeException;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodTooLargeException;

/**
 * Puts probes into a class. A pure function: the same bytes and options always give the same
 * result, no class is loaded, and nothing but method bodies changes.
 */
public final class Weaver {
  /** Each method that cannot be woven costs a pass over its class. */
  private static final int MAX_PASSES = 100;

  /** HotSpot compiles no method that is longer. */
  private static final int HUGE_METHOD_BYTES = 8000;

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
    ClassReader reader = new ClassReader(original);
    ClassOutline outline = new ClassOutline(reader);
    Weaving unprobed = new Weaving(reader.getClassName(), outline.unusedIntegers());
    if (outline.calls(options.probe)) {
      return unprobed;
    }
    if (!options.has(WeavingOptions.PROBES)) {
      return finish(unprobed, original, outline, options);
    }
    Inference inference = Inference.of(reader);
    Map<String, String> leftOut = new LinkedHashMap<>();
    int maxSites = Integer.MAX_VALUE;
    for (int pass = 0; pass < MAX_PASSES; pass++) {
      Weaving weaving = new Weaving(reader.getClassName(), outline.unusedIntegers());
      ClassWriter writer = new ClassWriter(reader, 0);
      ClassProbes probes =
          new ClassProbes(writer, weaving, outline, inference, options, leftOut, maxSites);
      try {
        reader.accept(probes, ClassReader.EXPAND_FRAMES);
        return finish(weaving, writer.toByteArray(), outline, options);
      } catch (MethodTooLargeException e) {
        leftOut.put(e.getMethodName() + e.getDescriptor(), "probes would take it past 64 KB");
      } catch (ClassTooLargeException e) {
        maxSites =
            Math.max(0, weaving.siteCount() - (e.getConstantPoolCount() - 0xffff) - pass * 64);
      } catch (RuntimeException e) {
        if (leftOut.put(probes.currentMethod(), String.valueOf(e.getMessage())) != null) {
          throw new IllegalArgumentException(e.toString(), e);
        }
      }
    }
    throw new IllegalArgumentException("too many of its methods cannot be woven");
  }

  private static Weaving finish(
      Weaving weaving, byte[] probed, ClassOutline before, WeavingOptions options) {
    weaving.hasHook = !options.hooks.isEmpty();
    byte[] woven = weaving.hasHook ? ClassHooks.addTo(probed, options) : probed;
    ClassOutline after = new ClassOutline(new ClassReader(woven));
    for (Map.Entry<String, ClassOutline.Code> method : after.methods().entrySet()) {
      if (method.getValue().length > HUGE_METHOD_BYTES
          && before.code(method.getKey()).length <= HUGE_METHOD_BYTES) {
        weaving.remark(
            method.getKey(), "probes take it past 8,000 bytes, so the JIT will not compile it");
      }
    }
    weaving.complete(woven, after);
    return weaving;
  }
}
