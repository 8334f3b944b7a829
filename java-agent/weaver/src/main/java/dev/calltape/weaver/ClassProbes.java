package dev.calltape.weaver;

import dev.calltape.weaver.classfile.Code;
import dev.calltape.weaver.classfile.Frame;
import dev.calltape.weaver.classfile.Method;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** Decides which probes each method of a class gets. */
final class ClassProbes {
  /** HotSpot compiles no method that is longer. */
  private static final int HUGE_METHOD_BYTES = 8000;

  private final WovenClass owner;
  private final Weaving weaving;
  private final WeavingOptions options;
  private final Languages languages;
  private final @Nullable TestMethods tests;
  private final @Nullable ClassFlows flows;

  /** The reasons, by name and descriptor. */
  private final Map<String, String> leftOut;

  /** The methods that have no room for the probes of their lines. */
  private final Set<String> tooLong;

  private final int maxSites;
  private @Nullable Method current;
  private int methodsWithoutRoom;

  /** Whether a method has lost its steps, so that another pass is needed. */
  boolean isOutdated;

  ClassProbes(
      WovenClass owner,
      @Nullable ClassFlows flows,
      Map<String, String> leftOut,
      Set<String> tooLong,
      int maxSites) {
    this.flows = flows;
    this.owner = owner;
    this.leftOut = leftOut;
    this.tooLong = tooLong;
    this.maxSites = maxSites;
    weaving = owner.weaving;
    options = owner.options;
    languages = new Languages(owner.file, weaving.report);
    tests = options.has(Shared.TEST_LINES) ? new TestMethods(owner.file) : null;
  }

  /** Returns the class with its probes. */
  byte[] add() {
    weaving.report.sourceFile = owner.file.sourceFile;
    if (flows != null) {
      flows.reportSourceMap(weaving.report);
    }
    for (int position = 0; position < owner.file.methods.size(); position++) {
      Method method = owner.file.methods.get(position);
      current = method;
      if (method.code != null && isProbed(method, method.code)) {
        probe(position, method, method.code);
      }
    }
    current = null;
    owner.lambdas.completeSites();
    if (methodsWithoutRoom > 0) {
      weaving.lose(
          "*", "the constant pool has no room for its last " + methodsWithoutRoom + " methods");
    }
    return owner.editor.finish();
  }

  /** The name and descriptor of the method that is being probed, if any. */
  String currentMethod() {
    return current == null ? "" : current.key();
  }

  private boolean isProbed(Method method, Code code) {
    if (method.name.startsWith("$jacoco")
        || languages.needsNoProbe(method)
        || KotlinCoroutines.isPlumbing(owner.file, method)) {
      return false;
    }
    // HotSpot finalizes no object whose finalize() is a lone return.
    if (code.length == 1 && method.name.equals("finalize") && method.descriptor.equals("()V")) {
      weaving.remark(method.key(), "it is empty and has no row, since probes would make it run");
      return false;
    }
    String reason = leftOut.isEmpty() ? null : leftOut.get(method.key());
    if (reason != null) {
      weaving.lose(method.key(), reason);
      return false;
    }
    if (weaving.siteCount() >= maxSites) {
      methodsWithoutRoom++;
      return false;
    }
    return true;
  }

  private void probe(int position, Method method, Code code) {
    boolean isLambdaBody = Lambdas.isBody(method);
    boolean isRecorded =
        (isLambdaBody ? options.has(Shared.LAMBDAS) : isRecorded(method))
            && !languages.passesOver(method, code);
    StepPlan steps = flows != null && isRecorded ? flows.planOf(position, code) : null;
    WovenMethod woven = new WovenMethod(owner, method, code, steps);
    if (flows != null && isRecorded) {
      woven.site.flow = flows.bytesOf(method);
    }
    if (isLambdaBody && isRecorded) {
      owner.lambdas.addBody(method, woven.site);
    }
    int sitesBefore = weaving.siteCount();
    List<Frame> frames = new MethodProbes(woven, isRecorded, probesLines(method)).add();
    if (weaving.siteCount() == sitesBefore) {
      return;
    }
    owner.editor.replace(method, woven.editor, frames);
    if (woven.out.position() <= HUGE_METHOD_BYTES || code.length > HUGE_METHOD_BYTES) {
      return;
    }
    if (flows == null || steps == null) {
      weaving.remark(
          method.key(), "probes take it past 8,000 bytes, so the JIT will not compile it");
    } else if (!options.has(Shared.LONG_STEPS) && (steps.hasLoops() || !runsOnce(method))) {
      String reason =
          "their probes would take it past the 8,000 bytes that the JIT compiles;"
              + " `calltape test --rerun CLASS#METHOD` records them";
      isOutdated |= flows.giveUp(method.key(), reason);
    }
  }

  /** The JIT would not come to such a method anyway, unless it has a loop. */
  private boolean runsOnce(Method method) {
    return method.name.equals("<clinit>") || (tests != null && tests.mayInclude(method));
  }

  private boolean probesLines(Method method) {
    return tests != null && tests.mayInclude(method) && !tooLong.contains(method.key());
  }

  /** A method that is not recorded still has its field writes probed. */
  private boolean isRecorded(Method method) {
    if (method.name.equals("<clinit>")) {
      return options.has(Shared.STATIC_BLOCKS);
    }
    boolean isConstructor =
        method.name.equals("<init>") || method.name.equals(KotlinValueClasses.CONSTRUCTOR);
    return !isPlumbing(method.access, method.name)
        && (!isConstructor || options.has(Shared.CONSTRUCTORS));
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
