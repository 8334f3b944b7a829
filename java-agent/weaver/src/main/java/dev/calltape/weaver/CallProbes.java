package dev.calltape.weaver;

import net.bytebuddy.ClassFileVersion;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.dynamic.scaffold.TypeInitializer;
import net.bytebuddy.implementation.Implementation;
import net.bytebuddy.implementation.auxiliary.AuxiliaryType;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.pool.TypePool;

/**
 * Applies the advice for entering and returning.
 *
 * <p>Stack map frames go around the advice to {@link ExitHandlers}. Byte Buddy would refuse those
 * in which a parameter has changed its type, as Kotlin's and generated proxies' do, unless it may
 * move the method's locals.
 */
final class CallProbes extends MethodVisitor {
  /** An entry carries this many arguments. Any further ones are staged first. */
  private static final int CARRIED_ARGUMENTS = 4;

  private static final Advice[] BY_ARITY = describeAdvice();
  private static final Implementation.Context CONTEXT =
      Implementation.Context.Disabled.Factory.INSTANCE.make(
          AdvisedMethod.ANY_CLASS,
          new AuxiliaryType.NamingStrategy.Suffixing("unused"),
          TypeInitializer.None.INSTANCE,
          ClassFileVersion.JAVA_V8,
          ClassFileVersion.JAVA_V8,
          Implementation.Context.FrameGeneration.DISABLED);

  private final AdviceOutput afterAdvice;
  private final ExitHandlers exits;
  private final AdvisedMethod advised;

  /** {@code next} must lead to {@code exits}. */
  CallProbes(MethodVisitor next, ExitHandlers exits, WovenMethod method) {
    super(Opcodes.ASM9);
    afterAdvice = new AdviceOutput(next, method);
    this.exits = exits;
    advised = new AdvisedMethod(method, method.weaving.add(method.site));
    // Told that frames will be computed, Advice neither reads nor writes any.
    mv =
        BY_ARITY[Math.min(method.parameters.length, CARRIED_ARGUMENTS)].wrap(
            AdvisedMethod.ANY_CLASS,
            advised,
            afterAdvice,
            CONTEXT,
            TypePool.Empty.INSTANCE,
            ClassWriter.COMPUTE_FRAMES,
            ClassReader.EXPAND_FRAMES);
  }

  @Override
  public void visitCode() {
    super.visitCode();
    WovenMethod method = advised.woven;
    int arguments = method.parameters.length;
    if (method.site.isSuspend) {
      arguments--;
      afterAdvice.visitLdcInsn(advised.id);
      Operands.pushReceiver(afterAdvice, method);
      afterAdvice.visitVarInsn(
          Opcodes.ALOAD, method.isSuspendLambda ? 0 : method.slotOf(arguments));
      method.callProbe(afterAdvice, "suspendable", "(ILjava/lang/Object;Ljava/lang/Object;)V");
    }
    for (int index = CARRIED_ARGUMENTS; index < arguments; index++) {
      afterAdvice.visitLdcInsn(advised.id);
      Operands.pushReceiver(afterAdvice, method);
      afterAdvice.visitIntInsn(Opcodes.SIPUSH, index);
      Operands.pushBits(afterAdvice, method.parameters[index], method.slotOf(index));
      Operands.pushReference(afterAdvice, method.parameters[index], method.slotOf(index));
      method.callProbe(afterAdvice, "stage", "(ILjava/lang/Object;IJLjava/lang/Object;)V");
    }
  }

  @Override
  public void visitFrame(
      int type, int localCount, Object[] locals, int stackCount, Object[] stack) {
    super.visitFrame(type, localCount, locals, stackCount, stack);
    afterAdvice.visitFrame(type, localCount, locals, stackCount, stack);
  }

  @Override
  public void visitMaxs(int maxStack, int maxLocals) {
    exits.endBody();
    afterAdvice.requireStack(maxStack);
    super.visitMaxs(maxStack, maxLocals);
  }

  /**
   * Reads the advice from its class files. Reflection would make proxy classes for its annotations,
   * and so change the numbers in the names of the application's own.
   */
  private static Advice[] describeAdvice() {
    ClassFileLocator files = ClassFileLocator.ForClassLoader.of(CallAdvice.class.getClassLoader());
    TypePool pool =
        new TypePool.Default.WithLazyResolution(
            new TypePool.CacheProvider.Simple(), files, TypePool.Default.ReaderMode.FAST);
    TypeDescription exit = pool.describe(CallAdvice.Exit.class.getName()).resolve();
    Advice[] advice = new Advice[CARRIED_ARGUMENTS + 1];
    for (int arity = 0; arity < advice.length; arity++) {
      TypeDescription enter =
          pool.describe(CallAdvice.class.getName() + "$Enter" + arity).resolve();
      advice[arity] = AdviceMappings.all().to(enter, exit);
    }
    return advice;
  }
}
