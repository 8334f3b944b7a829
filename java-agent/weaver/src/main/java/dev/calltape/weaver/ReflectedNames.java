package dev.calltape.weaver;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.MalformedParametersException;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Before JDK 20, the class file that the JVM makes up for a retransformation lacks the names of
 * parameters (JDK-8240908). Frameworks bind by those, so they are put back from the loaded class.
 */
public final class ReflectedNames extends ClassVisitor {
  /** By name and descriptor. */
  private final Map<String, Executable> declared = new HashMap<>();

  private boolean hasAdded;

  private ReflectedNames(ClassWriter writer) {
    super(Opcodes.ASM9, writer);
  }

  /** Returns null if none is missing. */
  public static byte @Nullable [] restore(byte[] classFile, Class<?> loaded) {
    ClassReader reader = new ClassReader(classFile);
    ClassWriter writer = new ClassWriter(reader, 0);
    ReflectedNames names = new ReflectedNames(writer);
    names.addMethodsOf(loaded);
    names.addConstructorsOf(loaded);
    reader.accept(names, 0);
    return names.hasAdded ? writer.toByteArray() : null;
  }

  /** What cannot be listed here for a missing class, the application cannot list either. */
  private void addMethodsOf(Class<?> loaded) {
    try {
      add(loaded, loaded.getDeclaredMethods());
    } catch (LinkageError missingClass) {
      try {
        add(loaded, loaded.getMethods());
      } catch (LinkageError missingInPublic) {
        // See above.
      }
    }
  }

  private void addConstructorsOf(Class<?> loaded) {
    try {
      add(loaded, loaded.getConstructors());
      add(loaded, loaded.getDeclaredConstructors());
    } catch (LinkageError missingClass) {
      // As for methods.
    }
  }

  private void add(Class<?> loaded, Executable[] found) {
    for (Executable it : found) {
      if (it.getDeclaringClass() == loaded) {
        declared.put(
            it instanceof Method
                ? it.getName() + Type.getMethodDescriptor((Method) it)
                : "<init>" + Type.getConstructorDescriptor((Constructor<?>) it),
            it);
      }
    }
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] thrown) {
    MethodVisitor writer = super.visitMethod(access, name, descriptor, signature, thrown);
    Parameter[] parameters = namedParametersOf(declared.get(name + descriptor));
    if (parameters.length == 0) {
      return writer;
    }
    return new MethodVisitor(Opcodes.ASM9, writer) {
      private boolean hasOwn;

      @Override
      public void visitParameter(String parameter, int modifiers) {
        hasOwn = true;
        super.visitParameter(parameter, modifiers);
      }

      @Override
      public void visitEnd() {
        for (int index = 0; !hasOwn && index < parameters.length; index++) {
          Parameter it = parameters[index];
          super.visitParameter(it.isNamePresent() ? it.getName() : null, it.getModifiers());
          hasAdded = true;
        }
        super.visitEnd();
      }
    };
  }

  /** Empty if the method was compiled without them. */
  private static Parameter[] namedParametersOf(@Nullable Executable method) {
    try {
      Parameter[] parameters = method == null ? new Parameter[0] : method.getParameters();
      for (Parameter parameter : parameters) {
        if (parameter.isNamePresent() || parameter.getModifiers() != 0) {
          return parameters;
        }
      }
      return new Parameter[0];
    } catch (MalformedParametersException unreadable) {
      return new Parameter[0];
    }
  }
}
