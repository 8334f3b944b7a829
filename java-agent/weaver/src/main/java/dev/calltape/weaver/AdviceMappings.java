package dev.calltape.weaver;

import java.lang.annotation.Annotation;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.description.annotation.AnnotationDescription;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.method.ParameterDescription;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.implementation.Implementation;
import net.bytebuddy.implementation.bytecode.StackManipulation;
import net.bytebuddy.implementation.bytecode.assign.Assigner;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Type;

/**
 * Tells Byte Buddy what the annotations of {@link CallAdvice} stand for.
 *
 * <p>No lambdas: the weaver runs inside class loading, where linking one may need the very class
 * being loaded.
 */
final class AdviceMappings {
  private AdviceMappings() {}

  static Advice.WithCustomMapping all() {
    return Advice.withCustomMapping()
        .bind(new Factory<>(CallAdvice.Id.class))
        .bind(new Factory<>(CallAdvice.Self.class))
        .bind(new Factory<>(CallAdvice.Bits.class))
        .bind(new Factory<>(CallAdvice.Ref.class));
  }

  private static final class Factory<T extends Annotation>
      implements Advice.OffsetMapping.Factory<T> {
    private final Class<T> type;

    Factory(Class<T> type) {
      this.type = type;
    }

    @Override
    public Class<T> getAnnotationType() {
      return type;
    }

    @Override
    public Advice.OffsetMapping make(
        ParameterDescription.InDefinedShape target,
        AnnotationDescription.Loadable<T> annotation,
        AdviceType advice) {
      boolean hasIndex = type == CallAdvice.Bits.class || type == CallAdvice.Ref.class;
      return new Mapping(type, hasIndex ? annotation.getValue("value").resolve(Integer.class) : 0);
    }
  }

  private static final class Mapping implements Advice.OffsetMapping {
    private final Class<?> annotation;
    private final int index;

    Mapping(Class<?> annotation, int index) {
      this.annotation = annotation;
      this.index = index;
    }

    @Override
    public Target resolve(
        TypeDescription type,
        MethodDescription method,
        Assigner assigner,
        Advice.ArgumentHandler slots,
        Sort sort) {
      return new Target.ForStackManipulation(
          new StackManipulation.AbstractBase() {
            @Override
            public Size apply(MethodVisitor code, Implementation.Context context) {
              push(code, (AdvisedMethod) method, slots);
              return new Size(2, 2);
            }
          });
    }

    private void push(MethodVisitor code, AdvisedMethod advised, Advice.ArgumentHandler slots) {
      WovenMethod method = advised.woven;
      if (annotation == CallAdvice.Id.class) {
        code.visitLdcInsn(advised.id);
      } else if (annotation == CallAdvice.Self.class) {
        Operands.pushReceiver(code, method);
      } else if (index != CallAdvice.RESULT) {
        pushHalf(code, method.parameters[index], method.slotOf(index));
      } else if (method.isConstructor()) {
        pushHalf(code, Type.getObjectType(method.className), 0);
      } else {
        pushHalf(code, method.result, slots.returned());
      }
    }

    private void pushHalf(MethodVisitor code, Type type, int slot) {
      if (annotation == CallAdvice.Bits.class) {
        Operands.pushBits(code, type, slot);
      } else {
        Operands.pushReference(code, type, slot);
      }
    }
  }
}
