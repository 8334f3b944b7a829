package dev.calltape.weaver;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.VarInsnNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.Frame;
import org.objectweb.asm.tree.analysis.SourceValue;

/** Makes the tables of a method's instructions, variables and members. */
final class FlowAnalysis {
  /** A longer constant is no key. */
  private static final int LONGEST_KEY = 100;

  /** Kotlin marks inlined code with variables that hold nothing. */
  private static final String INLINE_MARKER = "$i$";

  private static final int[] NONE = {};

  private final Flow flow = new Flow();
  private final MethodNode method;
  private final OperandSources sources;
  private final Frame<SourceValue>[] frames;

  /** By node, the index of its instruction. A label has that of the next one. */
  private final int[] indexes;

  private final Map<List<String>, Integer> members = new HashMap<>();

  private FlowAnalysis(String owner, MethodNode method) throws AnalyzerException {
    this.method = method;
    sources = new OperandSources(method.instructions);
    frames = new Analyzer<>(sources).analyze(owner, method);
    indexes = new int[method.instructions.size()];
    int count = 0;
    for (AbstractInsnNode node : method.instructions) {
      indexes[method.instructions.indexOf(node)] = node.getOpcode() < 0 ? count : count++;
    }
  }

  static Flow of(String owner, MethodNode method) throws AnalyzerException {
    FlowAnalysis analysis = new FlowAnalysis(owner, method);
    int line = lineOfPrologue(method);
    for (AbstractInsnNode node : method.instructions) {
      if (node instanceof LineNumberNode) {
        line = ((LineNumberNode) node).line;
      } else if (node.getOpcode() >= 0) {
        analysis.add(node, line);
      }
    }
    if (method.localVariables != null) {
      for (LocalVariableNode variable : method.localVariables) {
        analysis.add(variable);
      }
    }
    return analysis.flow;
  }

  /**
   * What JaCoCo or Kotlin puts before the first line counts as part of that. A write does not,
   * since the reader finds its site by a line that is then zero.
   */
  private static int lineOfPrologue(MethodNode method) {
    for (AbstractInsnNode node : method.instructions) {
      if (node instanceof LineNumberNode) {
        return ((LineNumberNode) node).line;
      } else if (node.getOpcode() == Opcodes.PUTFIELD) {
        break;
      }
    }
    return 0;
  }

  private void add(AbstractInsnNode node, int line) {
    Instruction instruction = new Instruction();
    instruction.opcode = node.getOpcode();
    instruction.line = line;
    SourceValue[] operands = sources.of(node);
    instruction.operands = new int[operands.length][];
    for (int index = 0; index < operands.length; index++) {
      instruction.operands[index] = indexesOf(operands[index].insns);
    }
    instruction.targets = indexesOf(targetsOf(node));
    if (node instanceof VarInsnNode) {
      instruction.slot = ((VarInsnNode) node).var;
    } else if (node instanceof IincInsnNode) {
      instruction.slot = ((IincInsnNode) node).var;
    }
    instruction.named = memberOf(node);
    flow.instructions.add(instruction);
  }

  /** It names the uses of its slot within its scope, and the stores that lead into that. */
  private void add(LocalVariableNode node) {
    if (node.name.startsWith(INLINE_MARKER)) {
      return;
    }
    Variable variable = new Variable();
    variable.name = node.name;
    variable.descriptor = node.desc;
    variable.slot = node.index;
    variable.start = indexOf(node.start);
    variable.end = indexOf(node.end);
    flow.variables.add(variable);
    for (int index = variable.start; index < variable.end; index++) {
      name(flow.instructions.get(index), variable);
    }
    Frame<SourceValue> frame = frames[method.instructions.indexOf(node.start)];
    if (frame != null && variable.slot < frame.getLocals()) {
      for (int store : indexesOf(frame.getLocal(variable.slot).insns)) {
        name(flow.instructions.get(store), variable);
      }
    }
  }

  private void name(Instruction instruction, Variable variable) {
    if (instruction.slot == variable.slot
        && instruction.named == 0
        && usesSlotAs(instruction.opcode, Type.getType(variable.descriptor))) {
      instruction.named = flow.variables.size();
    }
  }

  private static boolean usesSlotAs(int opcode, Type type) {
    int load = type.getOpcode(Opcodes.ILOAD);
    return opcode == load
        || opcode == type.getOpcode(Opcodes.ISTORE)
        || (opcode == Opcodes.IINC && load == Opcodes.ILOAD);
  }

  private int memberOf(AbstractInsnNode node) {
    if (node instanceof FieldInsnNode) {
      FieldInsnNode field = (FieldInsnNode) node;
      return numberOf(field.owner, field.name, field.desc);
    }
    if (node instanceof MethodInsnNode) {
      MethodInsnNode call = (MethodInsnNode) node;
      return numberOf(call.owner, call.name, call.desc);
    }
    if (node instanceof InvokeDynamicInsnNode) {
      InvokeDynamicInsnNode call = (InvokeDynamicInsnNode) node;
      return numberOf(call.bsm.getOwner(), call.name, call.desc);
    }
    Object constant = node instanceof LdcInsnNode ? ((LdcInsnNode) node).cst : 0;
    boolean mayBeKey = constant instanceof String && ((String) constant).length() <= LONGEST_KEY;
    return mayBeKey ? numberOf("", (String) constant, "") : 0;
  }

  private int numberOf(String owner, String name, String descriptor) {
    // ASM gives the same strings each time, and those keep their hashes.
    List<String> key = Arrays.asList(owner, name, descriptor);
    Integer number = members.get(key);
    if (number == null) {
      Member member = new Member();
      member.owner = owner;
      member.name = name;
      member.descriptor = descriptor;
      flow.members.add(member);
      number = flow.members.size();
      members.put(key, number);
    }
    return number;
  }

  private static List<LabelNode> targetsOf(AbstractInsnNode node) {
    List<LabelNode> targets = new ArrayList<>();
    if (node instanceof JumpInsnNode) {
      targets.add(((JumpInsnNode) node).label);
    } else if (node instanceof TableSwitchInsnNode) {
      targets.addAll(((TableSwitchInsnNode) node).labels);
      targets.add(((TableSwitchInsnNode) node).dflt);
    } else if (node instanceof LookupSwitchInsnNode) {
      targets.addAll(((LookupSwitchInsnNode) node).labels);
      targets.add(((LookupSwitchInsnNode) node).dflt);
    }
    return targets;
  }

  /** Each once, and in order, since that of a set of nodes varies from run to run. */
  private int[] indexesOf(Collection<? extends AbstractInsnNode> nodes) {
    if (nodes.size() <= 1) {
      return nodes.isEmpty() ? NONE : new int[] {indexOf(nodes.iterator().next())};
    }
    BitSet all = new BitSet();
    for (AbstractInsnNode node : nodes) {
      all.set(indexOf(node));
    }
    int[] ordered = new int[all.cardinality()];
    for (int count = 0, at = all.nextSetBit(0); at >= 0; at = all.nextSetBit(at + 1)) {
      ordered[count++] = at;
    }
    return ordered;
  }

  private int indexOf(AbstractInsnNode node) {
    return indexes[method.instructions.indexOf(node)];
  }
}
