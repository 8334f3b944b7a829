package dev.calltape.weaver;

import java.util.HashMap;
import java.util.Map;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import org.jspecify.annotations.Nullable;

/** Decides which probes each method of a class gets, and chains the visitors that add them. */
final class ClassProbes extends ClassVisitor {
  private final Weaving weaving;
  private final ClassOutline outline;
  private final @Nullable Inference inference;
  private final WeavingOptions options;
  private final Map<String, String> leftOut;
  private final int maxSites;

  /**
   * Both by name and descriptor. A lambda's body may come before or after the code that creates it.
   */
  private final Map<String, Site> lambdaBodies = new HashMap<>();

  private final Map<String, Integer> capturedCounts = new HashMap<>();

  private String className = "";
  private String parent = "";
  private String currentMethod = "";
  private int methodsWithoutRoom;

  ClassProbes(
      ClassVisitor writer,
      Weaving weaving,
      ClassOutline outline,
      @Nullable Inference inference,
      WeavingOptions options,
      Map<String, String> leftOut,
      int maxSites) {
    super(Opcodes.ASM9, writer);
    this.weaving = weaving;
    this.outline = outline;
    this.inference = inference;
    this.options = options;
    this.leftOut = leftOut;
    this.maxSites = maxSites;
  }

  /** The name and descriptor of the method that was visited last. */
  String currentMethod() {
    return currentMethod;
  }

  @Override
  public void visit(
      int version,
      int access,
      String name,
      String signature,
      @Nullable String parent,
      String[] interfaces) {
    className = name;
    this.parent = parent == null ? "" : parent;
    super.visit(version, access, name, signature, parent, interfaces);
  }

  @Override
  public void visitSource(@Nullable String source, @Nullable String debug) {
    weaving.sourceFile = source == null ? "" : source;
    super.visitSource(source, debug);
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] thrown) {
    MethodVisitor writer = super.visitMethod(access, name, descriptor, signature, thrown);
    currentMethod = name + descriptor;
    if (!outline.methods().containsKey(currentMethod) || name.startsWith("$jacoco")) {
      return writer;
    }
    if (KotlinCoroutines.isPlumbing(className, parent, access, name, descriptor)) {
      return writer;
    }
    // HotSpot finalizes no object whose finalize() is a lone return.
    if (currentMethod.equals("finalize()V") && outline.code(currentMethod).length == 1) {
      weaving.remark(currentMethod, "it is empty and has no row, since probes would make it run");
      return writer;
    }
    String reason = leftOut.get(currentMethod);
    if (reason != null) {
      weaving.lose(currentMethod, reason);
      return writer;
    }
    if (weaving.siteCount() >= maxSites) {
      methodsWithoutRoom++;
      return writer;
    }

    int maxLocals = outline.code(currentMethod).maxLocals;
    WovenMethod method =
        new WovenMethod(weaving, options, className, access, name, descriptor, maxLocals);
    method.isSuspendLambda = KotlinCoroutines.isSuspendLambda(parent, name);
    method.site.isSuspend =
        method.isSuspendLambda || KotlinCoroutines.isSuspendFunction(descriptor);
    method.isInferred = inference != null;
    ThisTracker tracker = new ThisTracker(writer, method);
    if (!isRecorded(access, name)) {
      return new MethodFacts(new WriteProbes(tracker, method, tracker), method, capturedCounts);
    }
    if (isLambdaBody(access, name)) {
      lambdaBodies.put(currentMethod, method.site);
    }
    ExitHandlers exits = new ExitHandlers(tracker, method);
    MethodVisitor probes = new CatchProbes(new WriteProbes(exits, method, tracker), method);
    probes = new CallProbes(probes, exits, method);
    if (inference != null) {
      probes = new JoinSeeds(probes, method, tracker, inference.flowOf(currentMethod));
    }
    return new MethodFacts(probes, method, capturedCounts);
  }

  @Override
  public void visitEnd() {
    for (Map.Entry<String, Site> body : lambdaBodies.entrySet()) {
      body.getValue().captured = capturedCounts.getOrDefault(body.getKey(), 0);
    }
    if (methodsWithoutRoom > 0) {
      weaving.lose(
          "*", "the constant pool has no room for its last " + methodsWithoutRoom + " methods");
    }
    super.visitEnd();
  }

  /** A method that is not recorded still has its field writes probed. */
  private boolean isRecorded(int access, String name) {
    if (isLambdaBody(access, name)) {
      return options.has(WeavingOptions.LAMBDAS);
    }
    if (name.equals("<clinit>")) {
      return options.has(WeavingOptions.STATIC_BLOCKS);
    }
    return !isPlumbing(access, name)
        && (!name.equals("<init>") || options.has(WeavingOptions.CONSTRUCTORS));
  }

  /** As the compilers of Java, Kotlin and Scala name them. */
  private static boolean isLambdaBody(int access, String name) {
    boolean isNamedSo =
        name.startsWith("lambda$") || name.contains("$lambda") || name.startsWith("$anonfun$");
    return isNamedSo && (access & Opcodes.ACC_BRIDGE) == 0;
  }

  /**
   * Compiler-made methods that only forward, such as bridges, accessors and Kotlin's {@code
   * f$default}.
   */
  private static boolean isPlumbing(int access, String name) {
    boolean isNamedSo =
        name.startsWith("access$")
            || name.startsWith("$")
            || name.endsWith("$default")
            || name.equals("<init>");
    return (access & Opcodes.ACC_BRIDGE) != 0
        || ((access & Opcodes.ACC_SYNTHETIC) != 0 && isNamedSo);
  }
}
