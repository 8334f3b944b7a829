package dev.calltape.weaver;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import org.jspecify.annotations.Nullable;

/**
 * What {@link JoinSeeds} has to know ahead of a class that the JVM verifies by inferring types: one
 * for Java 5 or older, or one for Java 6 with a method that lacks its stack map frames.
 */
final class Inference extends ClassVisitor {
  private static final int VERSION_OFFSET = 6;

  static final class Flow extends BeforeEachInstruction {
    /** The slots that the method stores a reference in. */
    final BitSet assignedSlots = new BitSet();

    int returns;
    private boolean branches;
    private boolean hasFrames;
    private boolean hasSubroutine;

    Flow() {
      super(null);
    }

    @Override
    void beforeInstruction(int opcode) {
      returns += opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN ? 1 : 0;
      branches |= opcode == Opcodes.TABLESWITCH || opcode == Opcodes.LOOKUPSWITCH;
      hasSubroutine |= opcode == Opcodes.JSR;
    }

    @Override
    public void visitVarInsn(int opcode, int slot) {
      if (opcode == Opcodes.ASTORE) {
        assignedSlots.set(slot);
      }
    }

    @Override
    public void visitJumpInsn(int opcode, Label target) {
      branches = true;
      super.visitJumpInsn(opcode, target);
    }

    @Override
    public void visitTryCatchBlock(Label start, Label end, Label handler, @Nullable String type) {
      branches = true;
    }

    @Override
    public void visitFrame(
        int type, int localCount, Object[] locals, int stackCount, Object[] stack) {
      hasFrames = true;
    }
  }

  private final Map<String, Flow> flows = new HashMap<>();

  private Inference() {
    super(Opcodes.ASM9);
  }

  /** Null for a class that is verified by its frames. */
  static @Nullable Inference of(ClassReader reader) {
    int version = reader.readUnsignedShort(VERSION_OFFSET);
    if (version > Opcodes.V1_6) {
      return null;
    }
    Inference inference = new Inference();
    reader.accept(inference, ClassReader.SKIP_DEBUG);
    boolean isInferred = version < Opcodes.V1_6;
    for (Flow flow : inference.flows.values()) {
      isInferred |= flow.hasSubroutine || (flow.branches && !flow.hasFrames);
    }
    return isInferred ? inference : null;
  }

  /** Takes a name and a descriptor. */
  Flow flowOf(String method) {
    return Objects.requireNonNull(flows.get(method), "it is not declared");
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] thrown) {
    Flow flow = new Flow();
    flows.put(name + descriptor, flow);
    return flow;
  }
}
