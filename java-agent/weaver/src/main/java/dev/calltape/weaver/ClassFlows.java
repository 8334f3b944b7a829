package dev.calltape.weaver;

import dev.calltape.weaver.classfile.Bytes;
import dev.calltape.weaver.classfile.ClassFile;
import dev.calltape.weaver.classfile.Code;
import dev.calltape.weaver.classfile.Instructions;
import dev.calltape.weaver.classfile.Method;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.LimitExceededException;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.analysis.AnalyzerException;

/** The step plans of a class's methods. They outlast the weaver's passes over it. */
final class ClassFlows {
  /** An instruction's index is pushed as a short. */
  private static final int MAX_INSTRUCTIONS = Short.MAX_VALUE;

  /** The analysis keeps a frame for each instruction, on the application's heap. */
  private static final int MAX_FRAME_SLOTS = 4 << 20;

  private static final String TOO_LARGE = "it is too large to be analysed";

  private final ClassFile file;
  private final ClassNode tree = new ClassNode();

  /** Both by name and descriptor. */
  private final Map<String, StepPlan> plans = new HashMap<>();

  private final Map<String, String> lacks = new HashMap<>();

  ClassFlows(ClassFile file, byte[] original) {
    this.file = file;
    try {
      new ClassReader(original).accept(tree, ClassReader.SKIP_FRAMES);
    } catch (RuntimeException malformed) {
      // The JVM accepts some attributes that ASM does not. Its methods then have no trees.
      tree.methods.clear();
    }
  }

  void reportSourceMap(Report report) {
    if (tree.sourceDebug != null) {
      report.sourceMap = Arrays.asList(tree.sourceDebug.split("\n", -1));
    }
  }

  /** Takes a method by its place in the class. It returns null for one that gets no steps. */
  @Nullable StepPlan planOf(int position, Code code) {
    String key = file.methods.get(position).key();
    if (!plans.containsKey(key) && !lacks.containsKey(key)) {
      String lack = analyse(position, code);
      if (lack != null) {
        lacks.put(key, lack);
      }
    }
    return plans.get(key);
  }

  /** Returns false if the method had no steps anyway. */
  boolean giveUp(String key, String reason) {
    return plans.remove(key) != null && lacks.put(key, reason) == null;
  }

  /** As a site has it. */
  byte[] bytesOf(Method method) {
    StepPlan plan = plans.get(method.key());
    Flow flow = plan == null ? new Flow() : plan.flow;
    flow.lack = lacks.getOrDefault(method.key(), "");
    Bytes bytes = new Bytes(64 + 24 * flow.instructions.size());
    try (DataOutputStream out = new DataOutputStream(bytes)) {
      flow.writeTo(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /** Returns why it has made no plan. */
  private @Nullable String analyse(int position, Code code) {
    for (int pc = 0; pc < code.length; pc = code.after(pc)) {
      if (Instructions.callsSubroutine(code.opcodeAt(pc))) {
        return "it has the subroutines of compilers before Java 6";
      }
    }
    if ((long) code.length * (code.maxLocals + code.maxStack) > MAX_FRAME_SLOTS) {
      return TOO_LARGE;
    }
    try {
      Flow flow = FlowAnalysis.of(file.name, tree.methods.get(position));
      if (flow.instructions.size() > MAX_INSTRUCTIONS) {
        return "it has too many instructions";
      }
      plans.put(file.methods.get(position).key(), new StepPlan(flow, code));
      return null;
    } catch (AnalyzerException | RuntimeException e) {
      boolean isPastLimit =
          e instanceof LimitExceededException || e.getCause() instanceof LimitExceededException;
      return isPastLimit ? TOO_LARGE : "its code cannot be analysed";
    }
  }
}
