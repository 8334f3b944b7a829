package dev.calltape.weaver.advice;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import net.bytebuddy.ClassFileVersion;
import net.bytebuddy.dynamic.scaffold.TypeInitializer;
import net.bytebuddy.implementation.Implementation;
import net.bytebuddy.implementation.auxiliary.AuxiliaryType;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import net.bytebuddy.pool.TypePool;

/**
 * A step of the build. It has Byte Buddy apply {@link CallAdvice} to each shape of method, and
 * writes the source of {@code ExpandedAdvice}, through which the weaver replays the result.
 */
public final class ExpandAdvice {
  /** One for each return instruction. */
  private static final Class<?>[] RESULTS = {
    int.class, long.class, float.class, double.class, Object.class, void.class
  };

  private static final Implementation.Context CONTEXT =
      Implementation.Context.Disabled.Factory.INSTANCE.make(
          AdvisedMethod.ANY_CLASS,
          new AuxiliaryType.NamingStrategy.Suffixing("unused"),
          TypeInitializer.None.INSTANCE,
          ClassFileVersion.JAVA_V8,
          ClassFileVersion.JAVA_V8,
          Implementation.Context.FrameGeneration.DISABLED);

  private final List<String> lines = new ArrayList<>();

  private ExpandAdvice() {}

  /** Takes the file to write. */
  public static void main(String[] args) throws IOException, ClassNotFoundException {
    Path file = Paths.get(args[0]).toAbsolutePath();
    Files.createDirectories(file.getParent());
    Files.write(file, new ExpandAdvice().source());
  }

  private List<String> source() throws ClassNotFoundException {
    lines.add("package dev.calltape.weaver;");
    lines.add("");
    lines.add("/** Generated from {@code CallAdvice} by {@code ExpandAdvice}. */");
    lines.add("final class ExpandedAdvice {");
    lines.add("  static final int CARRIED_ARGUMENTS = " + CallAdvice.CARRIED_ARGUMENTS + ";");
    lines.add("");
    lines.add("  private ExpandedAdvice() {}");
    beginSwitch("enter", "arity");
    for (int arity = 0; arity <= CallAdvice.CARRIED_ARGUMENTS; arity++) {
      addCase(arity, expand(arity, void.class).entry);
    }
    endSwitch();
    beginSwitch("exit", "returnOpcode");
    for (Class<?> result : RESULTS) {
      addCase(Type.getType(result).getOpcode(Opcodes.IRETURN), expand(0, result).exit);
    }
    endSwitch();
    lines.add("}");
    return lines;
  }

  private static Transcript expand(int arity, Class<?> result) throws ClassNotFoundException {
    Class<?> enter = Class.forName(CallAdvice.class.getName() + "$Enter" + arity);
    Transcript transcript = new Transcript();
    // Told that frames will be computed, Advice neither reads nor writes any.
    MethodVisitor advised =
        AdviceMappings.all()
            .to(enter, CallAdvice.Exit.class)
            .wrap(
                AdvisedMethod.ANY_CLASS,
                new AdvisedMethod(result),
                transcript,
                CONTEXT,
                TypePool.Empty.INSTANCE,
                ClassWriter.COMPUTE_FRAMES,
                ClassReader.EXPAND_FRAMES);
    Transcript.writeBody(advised, Type.getType(result));
    return transcript;
  }

  private void beginSwitch(String method, String shape) {
    lines.add("");
    lines.add("  static void " + method + "(AdviceSteps steps, int " + shape + ") {");
    lines.add("    switch (" + shape + ") {");
  }

  private void addCase(int shape, List<String> steps) {
    lines.add("      case " + shape + ":");
    for (String step : steps) {
      lines.add("        steps." + step + ";");
    }
    lines.add("        break;");
  }

  private void endSwitch() {
    lines.add("      default:");
    lines.add("        throw new IllegalArgumentException(\"there is no advice for its shape\");");
    lines.add("    }");
    lines.add("  }");
  }
}
