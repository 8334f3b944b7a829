package dev.calltape.weaver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Code that compilers seldom make, woven and then verified and run: without frames and with. */
@ParameterizedClass
@ValueSource(booleans = {false, true})
class OddCodeTest {
  private static final String CLASS = "a/Odd";
  private static final List<String> EVENTS = new ArrayList<>();
  private static boolean exitFails;
  private static final List<Long> STORED = new ArrayList<>();

  @Parameter boolean hasSteps;

  /** What the woven classes call. */
  public static final class Probe {
    private Probe() {}

    public static int enter(int method, Object self, long bits, Object ref) {
      EVENTS.add("enter " + bits);
      return 1;
    }

    public static void exit(int token, long bits, Object ref) {
      EVENTS.add("exit " + bits);
      if (exitFails) {
        throw new StackOverflowError();
      }
    }

    public static void threw(Object exception, int token) {
      EVENTS.add("threw");
    }

    public static void resumed(int token) {
      EVENTS.add("resumed");
    }

    public static void wrote(Object owner, long bits, int site) {}
  }

  public static final class Steps {
    private Steps() {}

    public static void at(int token, int instruction) {}

    public static void arrived(int token, int instruction) {}

    public static void value(long bits, int token, int method, int instruction, int place) {
      STORED.add(bits);
    }
  }

  public static final class Loops {}

  public static final class LoopSteps {
    private LoopSteps() {}

    public static Loops begin(int token, int method, int levels, int slots) {
      return new Loops();
    }

    public static void passTightly(Loops loops, int first, int last, int level, int carried) {}

    public static void at(Loops loops, int instruction) {}

    public static void atTightly(Loops loops, int instruction) {}

    public static void fell(Loops loops, int instruction, int place) {}

    public static void fellTightly(Loops loops, int instruction, int place) {}

    public static void returns(Loops loops, int instruction) {}

    public static void value(long bits, Loops loops, int slot, int instruction, int place) {
      STORED.add(bits);
    }

    public static void valueTightly(long bits, Loops loops, int slot, int instruction, int place) {
      STORED.add(bits);
    }
  }

  private static final class Loader extends ClassLoader {
    Loader() {
      super(Probe.class.getClassLoader());
    }

    Class<?> define(byte[] classFile) {
      return defineClass(null, classFile, 0, classFile.length);
    }
  }

  @BeforeEach
  void forgetEvents() {
    EVENTS.clear();
    STORED.clear();
    exitFails = false;
  }

  @ParameterizedTest
  @ValueSource(ints = {Opcodes.V1_5, Opcodes.V1_8})
  void jumpsThatProbesStretchPast16BitsStillArrive(int version) throws Exception {
    Method run =
        woven(
            version,
            code -> {
              Label loop = new Label();
              Label end = new Label();
              code.visitVarInsn(Opcodes.ILOAD, 0);
              code.visitJumpInsn(Opcodes.IFGE, loop);
              returnConstant(code, -1);
              code.visitLabel(loop);
              code.visitVarInsn(Opcodes.ILOAD, 0);
              code.visitJumpInsn(Opcodes.IFEQ, end);
              for (int write = 0; write < 3000; write++) {
                code.visitVarInsn(Opcodes.ILOAD, 0);
                code.visitFieldInsn(Opcodes.PUTSTATIC, CLASS, "field", "I");
              }
              code.visitIincInsn(0, -1);
              code.visitJumpInsn(Opcodes.GOTO, loop);
              code.visitLabel(end);
              returnConstant(code, 7);
            });
    assertThat(run.invoke(null, 2)).isEqualTo(7);
    assertThat(run.invoke(null, -2)).isEqualTo(-1);
    assertThat(EVENTS).containsExactly("enter 2", "exit 7", "enter -2", "exit -1");
    assertThat(STORED).isEqualTo(hasSteps ? Arrays.asList(1L, 0L) : Arrays.asList());
  }

  @ParameterizedTest
  @ValueSource(ints = {Opcodes.V1_5, Opcodes.V1_8})
  void aReturnMayLeaveMoreOnTheStack(int version) throws Exception {
    Method run =
        woven(
            version,
            code -> {
              Label[] cases = {new Label(), new Label(), new Label()};
              code.visitVarInsn(Opcodes.ILOAD, 0);
              code.visitTableSwitchInsn(0, 1, cases[2], cases[0], cases[1]);
              for (int leftOver = 0; leftOver < cases.length; leftOver++) {
                code.visitLabel(cases[leftOver]);
                for (int pushed = 0; pushed < leftOver; pushed++) {
                  code.visitInsn(Opcodes.LCONST_1);
                }
                returnConstant(code, 10 + leftOver);
              }
            });
    for (int argument = 0; argument < 3; argument++) {
      assertThat(run.invoke(null, argument)).isEqualTo(10 + argument);
    }
    assertThat(EVENTS).contains("exit 10", "exit 11", "exit 12").hasSize(6);
  }

  @ParameterizedTest
  @ValueSource(ints = {Opcodes.V1_5, Opcodes.V1_8})
  void noHandlerCatchesWhatAnExitThrows(int version) throws Exception {
    Method run =
        woven(
            version,
            code -> {
              Label handler = new Label();
              Label start = new Label();
              Label end = new Label();
              code.visitTryCatchBlock(start, end, handler, null);
              code.visitJumpInsn(Opcodes.GOTO, start);
              code.visitLabel(handler);
              code.visitInsn(Opcodes.ATHROW);
              code.visitLabel(start);
              returnConstant(code, 7);
              code.visitLabel(end);
            });
    exitFails = true;
    assertThatThrownBy(() -> run.invoke(null, 1)).hasCauseInstanceOf(StackOverflowError.class);
    assertThat(EVENTS).containsExactly("enter 1", "exit 7");
  }

  @ParameterizedTest
  @ValueSource(ints = {Opcodes.V1_5, Opcodes.V1_8})
  void theTokenMayLieAboveSlot255(int version) throws Exception {
    Method run =
        woven(
            version,
            code -> {
              code.visitInsn(Opcodes.ICONST_1);
              code.visitVarInsn(Opcodes.ISTORE, 300);
              code.visitIincInsn(300, 5);
              code.visitVarInsn(Opcodes.ILOAD, 300);
              code.visitVarInsn(Opcodes.ILOAD, 0);
              code.visitInsn(Opcodes.IDIV);
              code.visitInsn(Opcodes.IRETURN);
            });
    assertThat(run.invoke(null, 2)).isEqualTo(3);
    assertThatThrownBy(() -> run.invoke(null, 0)).hasCauseInstanceOf(ArithmeticException.class);
    assertThat(EVENTS).containsExactly("enter 2", "exit 3", "enter 0", "threw");
    assertThat(STORED).isEqualTo(hasSteps ? Arrays.asList(1L, 6L, 1L, 6L) : Arrays.asList());
  }

  private static void returnConstant(MethodVisitor code, int value) {
    code.visitIntInsn(Opcodes.BIPUSH, value);
    code.visitInsn(Opcodes.IRETURN);
  }

  /** A static {@code int run(int)} with this code. */
  private Method woven(int version, Consumer<MethodVisitor> body) throws Exception {
    ClassWriter writer =
        new ClassWriter(
            version < Opcodes.V1_6 ? ClassWriter.COMPUTE_MAXS : ClassWriter.COMPUTE_FRAMES);
    writer.visit(version, Opcodes.ACC_PUBLIC, CLASS, null, "java/lang/Object", null);
    writer.visitField(Opcodes.ACC_STATIC, "field", "I", null, null);
    MethodVisitor code =
        writer.visitMethod(Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC, "run", "(I)I", null, null);
    body.accept(code);
    code.visitMaxs(0, 0);
    Weaving weaving =
        Weaver.weave(
            writer.toByteArray(),
            new WeavingOptions(
                Type.getInternalName(Probe.class),
                ~(Shared.BUSY | (hasSteps ? 0 : Shared.STEPS)),
                "",
                name -> true));
    assertThat(weaving.losses()).isEmpty();
    return new Loader().define(weaving.classFile()).getMethod("run", int.class);
  }
}
