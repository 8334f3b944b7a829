package dev.calltape.weaver.classfile;

import java.util.Collections;
import java.util.Map;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Completes the jumps that no longer reach their targets in 16 bits. That is rare, and a
 * conditional one then needs a frame to be computed, so it is left to ASM. Constants stay in place.
 */
final class FarJumps extends ClassReader {
  /** In the method being read: by the position of a jump, that of its target. */
  private Map<Integer, Integer> targets = Collections.emptyMap();

  private Label[] labels = new Label[0];
  private int position;

  private FarJumps(byte[] classFile) {
    super(classFile);
  }

  /** Takes the jumps of each method by its name and descriptor. Each points at itself so far. */
  static byte[] widen(byte[] classFile, Map<String, Map<Integer, Integer>> byMethod) {
    FarJumps reader = new FarJumps(classFile);
    ClassWriter writer = new ClassWriter(reader, 0);
    reader.accept(
        new ClassVisitor(Opcodes.ASM9, writer) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] thrown) {
            reader.targets = byMethod.getOrDefault(name + descriptor, Collections.emptyMap());
            return reader.aiming(super.visitMethod(access, name, descriptor, signature, thrown));
          }
        },
        0);
    return writer.toByteArray();
  }

  @Override
  protected Label readLabel(int labelled, Label[] labels) {
    this.labels = labels;
    Integer target = targets.get(labelled);
    if (target != null) {
      super.readLabel(target, labels);
    }
    return super.readLabel(labelled, labels);
  }

  @Override
  protected void readBytecodeInstructionOffset(int position) {
    this.position = position;
  }

  private MethodVisitor aiming(MethodVisitor writer) {
    return new MethodVisitor(Opcodes.ASM9, writer) {
      @Override
      public void visitJumpInsn(int opcode, Label near) {
        Integer far = targets.get(position);
        super.visitJumpInsn(opcode, far == null ? near : labels[far]);
      }
    };
  }
}
