package dev.calltape.weaver;

import net.bytebuddy.description.annotation.AnnotationList;
import net.bytebuddy.description.annotation.AnnotationValue;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.method.ParameterDescription;
import net.bytebuddy.description.method.ParameterList;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.description.type.TypeList;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/**
 * The least that Byte Buddy has to know of a method, so that no type is ever looked up: what sort
 * of value it returns, and where free local slots begin. {@link AdviceMappings} loads the
 * arguments.
 */
final class AdvisedMethod extends MethodDescription.InDefinedShape.AbstractBase {
  static final TypeDescription ANY_CLASS = TypeDescription.ForLoadedType.of(Object.class);

  /** By {@link Type#getSort}. */
  private static final Class<?>[] RESULTS = {
    void.class,
    int.class,
    int.class,
    int.class,
    int.class,
    int.class,
    float.class,
    long.class,
    double.class,
    Object.class,
    Object.class
  };

  final WovenMethod woven;
  final int id;
  private final TypeDescription.Generic result;

  AdvisedMethod(WovenMethod woven, int id) {
    this.woven = woven;
    this.id = id;
    result =
        TypeDescription.Generic.OfNonGenericType.ForLoadedType.of(RESULTS[woven.result.getSort()]);
  }

  /**
   * Advice puts its locals after this many slots. Counting all of the method's own keeps them from
   * being moved.
   */
  @Override
  public int getStackSize() {
    return woven.tokenSlot;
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
