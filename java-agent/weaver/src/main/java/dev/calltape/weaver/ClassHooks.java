package dev.calltape.weaver;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.AnalyzerAdapter;
import org.objectweb.asm.tree.MethodNode;

/**
 * Adds {@link Hook}s. It runs after the probes are in, so a hook comes before a method's entry and
 * after its exit.
 */
final class ClassHooks extends ClassVisitor {
  private final List<Hook> hooks;
  private final String scopesProbe;
  private String className = "";
  private boolean hasFrames;

  private ClassHooks(ClassVisitor next, List<Hook> hooks, WeavingOptions options) {
    super(Opcodes.ASM9, next);
    this.hooks = hooks;
    scopesProbe = options.probeClass("Scopes");
  }

  static byte[] addTo(byte[] classFile, List<Hook> hooks, WeavingOptions options) {
    ClassReader reader = new ClassReader(classFile);
    ClassWriter writer = new ClassWriter(reader, 0);
    reader.accept(new ClassHooks(writer, hooks, options), ClassReader.EXPAND_FRAMES);
    return writer.toByteArray();
  }

  @Override
  public void visit(
      int version, int access, String name, String signature, String parent, String[] interfaces) {
    className = name;
    hasFrames = (version & 0xffff) >= Opcodes.V1_6;
    super.visit(version, access, name, signature, parent, interfaces);
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] thrown) {
    MethodVisitor writer = super.visitMethod(access, name, descriptor, signature, thrown);
    List<Type> locals = new ArrayList<>(Arrays.asList(Type.getArgumentTypes(descriptor)));
    if ((access & Opcodes.ACC_STATIC) == 0) {
      locals.add(0, Type.getObjectType(className));
    }
    List<Hook> points = new ArrayList<>();
    List<Hook> scopes = new ArrayList<>();
    for (Hook hook : hooks) {
      boolean isNamed = hook.isIn(name, descriptor);
      if (isNamed && (access & Opcodes.ACC_BRIDGE) == 0 && (hook.isScope() || hook.fits(locals))) {
        (hook.isScope() ? scopes : points).add(hook);
      }
    }
    MethodVisitor next =
        points.isEmpty() ? writer : new MethodHooks(writer, points, locals, hasFrames);
    if (scopes.isEmpty()) {
      return next;
    }
    MethodVisitor tracked =
        hasFrames ? new AnalyzerAdapter(className, access, name, descriptor, next) : next;
    return new MethodNode(Opcodes.ASM9, access, name, descriptor, signature, thrown) {
      @Override
      public void visitEnd() {
        accept(new MethodScopes(tracked, this, scopes, locals, scopesProbe));
      }
    };
  }
}
