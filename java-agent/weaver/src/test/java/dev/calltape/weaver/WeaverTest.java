package dev.calltape.weaver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.Random;
import java.util.function.Consumer;
import net.bytebuddy.dynamic.ClassFileLocator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** The weaver as a function. What woven code does when it runs is for the integration tests. */
class WeaverTest {
  private static final WeavingOptions OPTIONS = new WeavingOptions("a/Probe", ~0, "", name -> true);

  @Test
  void theSameBytesGiveTheSameWeaving() {
    byte[] original = ClassFileLocator.ForClassLoader.read(Weaver.class);
    assertThat(Weaver.weave(original, OPTIONS).toBytes())
        .isEqualTo(Weaver.weave(original.clone(), OPTIONS).toBytes());
  }

  @Test
  void aWovenClassIsNotWovenAgain() {
    byte[] woven =
        Weaver.weave(ClassFileLocator.ForClassLoader.read(Weaver.class), OPTIONS).classFile();
    assertThat(woven).isNotEmpty();
    assertThat(Weaver.weave(woven, OPTIONS).classFile()).isEmpty();
  }

  @Test
  void aClassFileFromTheFutureIsRefusedWithItsVersion() {
    assertThatThrownBy(() -> Weaver.weave(classWith(200, writer -> {}), OPTIONS))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("version 200");
  }

  @Test
  void aFullConstantPoolCostsOnlyTheMethodsThatDoNotFit() {
    byte[] original =
        classWith(
            Opcodes.V1_8,
            writer -> {
              for (int constant = 0; constant < 64_000; constant++) {
                writer.newConst(constant);
              }
              for (int method = 0; method < 1000; method++) {
                MethodVisitor code =
                    writer.visitMethod(Opcodes.ACC_STATIC, "m" + method, "()V", null, null);
                code.visitInsn(Opcodes.RETURN);
                code.visitMaxs(0, 0);
              }
            });
    Weaving weaving = Weaver.weave(original, OPTIONS);
    assertThat(weaving.siteCount()).isBetween(400, 600);
    assertThat(weaving.losses())
        .containsExactly(
            "a.Big.* is not recorded: the constant pool has no room for its last "
                + (1000 - weaving.siteCount())
                + " methods");
  }

  @Test
  void aConstructorWithAFrameThatLacksThisIsWoven() {
    byte[] original =
        classWith(
            Opcodes.V1_8,
            writer -> {
              MethodVisitor code = writer.visitMethod(0, "<init>", "()V", null, null);
              code.visitVarInsn(Opcodes.ALOAD, 0);
              code.visitMethodInsn(
                  Opcodes.INVOKESPECIAL, "java/lang/Object", "<init>", "()V", false);
              code.visitInsn(Opcodes.RETURN);
              code.visitFrame(
                  Opcodes.F_NEW, 0, new Object[0], 1, new Object[] {"java/lang/Throwable"});
              code.visitInsn(Opcodes.ATHROW);
              code.visitMaxs(1, 1);
            });
    assertThat(Weaver.weave(original, OPTIONS).losses()).isEmpty();
  }

  @Test
  void anAccessorThatAnAttributeCallsSyntheticIsNotRecorded() {
    byte[] original =
        classWith(
            Opcodes.V1_4,
            writer -> {
              int access = Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC;
              MethodVisitor code = writer.visitMethod(access, "access$000", "()V", null, null);
              code.visitInsn(Opcodes.RETURN);
              code.visitMaxs(0, 0);
            });
    assertThat(Weaver.weave(original, OPTIONS).siteCount()).isZero();
  }

  @Test
  void aTestWithNoRoomForTheProbesOfItsLinesIsStillRecorded() {
    byte[] original =
        classWith(
            Opcodes.V1_8,
            writer -> {
              MethodVisitor code = writer.visitMethod(0, "testAll", "()V", null, null);
              for (int line = 1; line < 20_000; line++) {
                Label start = new Label();
                code.visitLabel(start);
                code.visitLineNumber(line, start);
                code.visitInsn(Opcodes.NOP);
              }
              code.visitInsn(Opcodes.RETURN);
              code.visitMaxs(0, 1);
            });
    Weaving weaving = Weaver.weave(original, OPTIONS);
    assertThat(weaving.losses()).isEmpty();
    assertThat(weaving.siteCount()).isOne();
  }

  @Test
  @Timeout(60)
  void aDamagedClassFileCausesNoErrorAndNoEndlessLoop() {
    byte[] original = ClassFileLocator.ForClassLoader.read(MethodProbes.class);
    Random random = new Random(1);
    for (int round = 0; round < 5000; round++) {
      byte[] damaged = original.clone();
      damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
      Throwable failure = catchThrowable(() -> Weaver.weave(damaged, OPTIONS).toBytes());
      assertThat(failure instanceof Error).as("round %d: %s", round, failure).isFalse();
    }
  }

  private static byte[] classWith(int version, Consumer<ClassWriter> members) {
    ClassWriter writer = new ClassWriter(0);
    writer.visit(version, Opcodes.ACC_PUBLIC, "a/Big", null, "java/lang/Object", null);
    members.accept(writer);
    return writer.toByteArray();
  }
}
