package dev.calltape.weaver.advice;

import net.bytebuddy.description.annotation.AnnotationList;
import net.bytebuddy.description.annotation.AnnotationValue;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.method.ParameterDescription;
import net.bytebuddy.description.method.ParameterList;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.description.type.TypeList;
import net.bytebuddy.jar.asm.Opcodes;
import org.jspecify.annotations.Nullable;

/**
 * Stands for all methods that return one sort of value. It has no locals, so the slots that the
 * advice takes are counted from the first free one.
 */
final class AdvisedMethod extends MethodDescription.InDefinedShape.AbstractBase {
  static final TypeDescription ANY_CLASS = TypeDescription.ForLoadedType.of(Object.class);

  private final TypeDescription.Generic result;

  AdvisedMethod(Class<?> result) {
    this.result = TypeDescription.Generic.OfNonGenericType.ForLoadedType.of(result);
  }

  @Override
  public TypeDescription.Generic getReturnType() {
    return result;
  }

  @Override
  public TypeDescription getDeclaringType() {
    return ANY_CLASS;
  }

  @Override
  public String getInternalName() {
    return "advised";
  }

  @Override
  public int getModifiers() {
    return Opcodes.ACC_STATIC;
  }

  @Override
  public ParameterList<ParameterDescription.InDefinedShape> getParameters() {
    return new ParameterList.Empty<>();
  }

  @Override
  public TypeList.Generic getExceptionTypes() {
    return new TypeList.Generic.Empty();
  }

  @Override
  public TypeList.Generic getTypeVariables() {
    return new TypeList.Generic.Empty();
  }

  @Override
  public AnnotationList getDeclaredAnnotations() {
    return new AnnotationList.Empty();
  }

  @Override
  public @Nullable AnnotationValue<?, ?> getDefaultValue() {
    return null;
  }
}
