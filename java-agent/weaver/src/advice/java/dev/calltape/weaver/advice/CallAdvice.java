package dev.calltape.weaver.advice;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import net.bytebuddy.asm.Advice;

/**
 * The advice for entering and leaving a method, one class for each number of arguments that an
 * entry carries.
 *
 * <p>These are declarations only. Each has a twin in the probe, which cannot depend on Byte Buddy
 * and whose name varies; the weaver points the delegating calls there.
 */
public final class CallAdvice {
  /** In place of an argument's index: the method's result, or a constructor's object. */
  static final int RESULT = -1;

  /** An entry carries this many arguments. Any further ones are staged first. */
  static final int CARRIED_ARGUMENTS = 4;

  private CallAdvice() {}

  /** The constant that stands for the method's id. */
  @Retention(RetentionPolicy.RUNTIME)
  public @interface Id {}

  @Retention(RetentionPolicy.RUNTIME)
  public @interface Self {}

  /** The argument with this index if it is a primitive, else zero. */
  @Retention(RetentionPolicy.RUNTIME)
  public @interface Bits {
    int value();
  }

  /** The argument with this index if it is an object, else null. */
  @Retention(RetentionPolicy.RUNTIME)
  public @interface Ref {
    int value();
  }

  public static final class Enter0 {
    private Enter0() {}

    @Advice.OnMethodEnter(inline = false, prependLineNumber = false)
    public static native int enter(@Id int method, @Self Object self);
  }

  public static final class Enter1 {
    private Enter1() {}

    @Advice.OnMethodEnter(inline = false, prependLineNumber = false)
    public static native int enter(
        @Id int method, @Self Object self, @Bits(0) long b0, @Ref(0) Object r0);
  }

  public static final class Enter2 {
    private Enter2() {}

    @Advice.OnMethodEnter(inline = false, prependLineNumber = false)
    public static native int enter(
        @Id int method,
        @Self Object self,
        @Bits(0) long b0,
        @Ref(0) Object r0,
        @Bits(1) long b1,
        @Ref(1) Object r1);
  }

  public static final class Enter3 {
    private Enter3() {}

    @Advice.OnMethodEnter(inline = false, prependLineNumber = false)
    public static native int enter(
        @Id int method,
        @Self Object self,
        @Bits(0) long b0,
        @Ref(0) Object r0,
        @Bits(1) long b1,
        @Ref(1) Object r1,
        @Bits(2) long b2,
        @Ref(2) Object r2);
  }

  public static final class Enter4 {
    private Enter4() {}

    @Advice.OnMethodEnter(inline = false, prependLineNumber = false)
    public static native int enter(
        @Id int method,
        @Self Object self,
        @Bits(0) long b0,
        @Ref(0) Object r0,
        @Bits(1) long b1,
        @Ref(1) Object r1,
        @Bits(2) long b2,
        @Ref(2) Object r2,
        @Bits(3) long b3,
        @Ref(3) Object r3);
  }

  public static final class Exit {
    private Exit() {}

    @Advice.OnMethodExit(inline = false, backupArguments = false)
    public static native void exit(
        @Advice.Enter int token, @Bits(RESULT) long bits, @Ref(RESULT) Object ref);
  }
}
