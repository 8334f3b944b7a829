package dev.calltape.weaver.advice;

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

/** Tells Byte Buddy what the annotations of {@link CallAdvice} stand for: a step of the weaver. */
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
              push(code, slots);
              return new Size(2, 2);
            }
          });
    }

    private void push(MethodVisitor code, Advice.ArgumentHandler slots) {
      boolean isBits = annotation == CallAdvice.Bits.class;
      Class<?> half = isBits ? long.class : Object.class;
      String halfName = isBits ? "Bits" : "Reference";
      if (annotation == CallAdvice.Id.class) {
        Transcript.push(code, int.class, "pushId()");
      } else if (annotation == CallAdvice.Self.class) {
        Transcript.push(code, Object.class, "pushReceiver()");
      } else if (index == CallAdvice.RESULT) {
        Transcript.push(code, half, "pushResult" + halfName + "(" + slots.returned() + ")");
      } else {
        Transcript.push(code, half, "pushArgument" + halfName + "(" + index + ")");
      }
    }
  }
}
