package dev.calltape.weaver;

import dev.calltape.weaver.classfile.ClassEditor;
import dev.calltape.weaver.classfile.ClassFile;

/** What the probes of one class share. */
final class WovenClass {
  final ClassFile file;
  final ClassEditor editor;
  final Weaving weaving;
  final WeavingOptions options;
  final Lambdas lambdas;

  /** Whether the JVM verifies it by {@link Inference}, and not by frames. */
  final boolean isInferred;

  /** Few classes name any way to write but an instruction, so the others' calls are not read. */
  final boolean probesIndirectWrites;

  WovenClass(ClassFile file, Weaving weaving, WeavingOptions options) {
    this.file = file;
    this.weaving = weaving;
    this.options = options;
    editor = new ClassEditor(file);
    lambdas = new Lambdas(file.name);
    isInferred = Inference.isUsedFor(file);
    probesIndirectWrites =
        options.has(Shared.REFLECTIVE_WRITES) && IndirectWrite.isPossibleIn(file);
  }
}
