package dev.calltape.weaver;

import dev.calltape.weaver.classfile.Annotation;
import dev.calltape.weaver.classfile.ClassFile;
import dev.calltape.weaver.classfile.Code;
import dev.calltape.weaver.classfile.Method;

/** Finds once which compiler made a class, so that no method pays for another language's rules. */
final class Languages {
  private final ClassFile file;
  private final Report report;
  private final boolean isValueClass;
  private final boolean isScala;
  private final boolean isGroovy;
  private final boolean isGroovysProxy;

  Languages(ClassFile file, Report report) {
    this.file = file;
    this.report = report;
    Annotation kotlin = file.annotation("Lkotlin/Metadata;");
    if (kotlin != null) {
      KotlinMetadata.report(file, kotlin, report);
    }
    isValueClass = kotlin != null && file.declares("box-impl");
    isScala = file.hasAttribute("Scala") || file.hasAttribute("ScalaSig");
    isGroovy = file.refersTo("org/codehaus/groovy/reflection/ClassInfo");
    isGroovysProxy = GroovyPlumbing.isProxyOfAnnotation(file);
  }

  /** A value class's constructor only boxes, so its write is none of the program's. */
  boolean needsNoProbe(Method method) {
    return isValueClass && method.name.equals("<init>");
  }

  /** Whether the compiler made the method, and a row for it would tell nothing. */
  boolean passesOver(Method method, Code code) {
    boolean isPlumbing =
        isGroovysProxy
            || (isValueClass && KotlinValueClasses.isPlumbing(method, code))
            || (isScala && ScalaForwarders.isOne(file, method, code))
            || (isGroovy && GroovyPlumbing.isOne(file, method));
    if (isPlumbing) {
      report.plumbing.add(method.key());
    }
    return isPlumbing || (isValueClass && KotlinValueClasses.forwardsToTwin(file, method, code));
  }
}
