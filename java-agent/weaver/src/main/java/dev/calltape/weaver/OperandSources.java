package dev.calltape.weaver;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.analysis.SourceInterpreter;
import org.objectweb.asm.tree.analysis.SourceValue;

/** Notes, while ASM analyses a method, which instructions may have pushed each operand. */
final class OperandSources extends SourceInterpreter {
  private final InsnList nodes;

  /** By node. The analysis comes to each until nothing changes, so the last visit has them all. */
  private final @Nullable List<?>[] operands;

  OperandSources(InsnList nodes) {
    super(Opcodes.ASM9);
    this.nodes = nodes;
    operands = new List<?>[nodes.size()];
  }

  /** The deepest first. */
  SourceValue[] of(AbstractInsnNode node) {
    List<?> values = operands[nodes.indexOf(node)];
    return values == null ? new SourceValue[0] : values.toArray(new SourceValue[0]);
  }

  @Override
  public SourceValue copyOperation(AbstractInsnNode node, SourceValue value) {
    if (node.getOpcode() >= Opcodes.DUP) {
      return value;
    }
    if (node.getOpcode() >= Opcodes.ISTORE) {
      note(node, Arrays.asList(value));
    }
    return super.copyOperation(node, value);
  }

  @Override
  public SourceValue unaryOperation(AbstractInsnNode node, SourceValue value) {
    if (node.getOpcode() != Opcodes.IINC) {
      note(node, Arrays.asList(value));
    }
    return super.unaryOperation(node, value);
  }

  @Override
  public SourceValue binaryOperation(AbstractInsnNode node, SourceValue one, SourceValue two) {
    note(node, Arrays.asList(one, two));
    return super.binaryOperation(node, one, two);
  }

  @Override
  public SourceValue ternaryOperation(
      AbstractInsnNode node, SourceValue one, SourceValue two, SourceValue three) {
    note(node, Arrays.asList(one, two, three));
    return super.ternaryOperation(node, one, two, three);
  }

  @Override
  public SourceValue naryOperation(AbstractInsnNode node, List<? extends SourceValue> values) {
    note(node, values);
    return super.naryOperation(node, values);
  }

  private void note(AbstractInsnNode node, List<? extends SourceValue> values) {
    operands[nodes.indexOf(node)] = values;
  }
}
