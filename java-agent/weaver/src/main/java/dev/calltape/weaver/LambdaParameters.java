package dev.calltape.weaver;

import dev.calltape.weaver.classfile.Assembler;
import dev.calltape.weaver.classfile.ClassFile;
import dev.calltape.weaver.classfile.Code;
import dev.calltape.weaver.classfile.Method;
import dev.calltape.weaver.classfile.Variables;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * The parameters of a suspend lambda. Kotlin's compiler puts those that are used in fields before
 * the body first runs, and the body begins by copying each to its local.
 */
final class LambdaParameters {
  private static final String SCOPE = "Lkotlinx/coroutines/CoroutineScope;";

  final List<Type> types = new ArrayList<>();
  final List<String> names = new ArrayList<>();

  /** The index of each one's constant. */
  private final List<Integer> fields = new ArrayList<>();

  LambdaParameters(ClassFile file, Code body) {
    for (Method method : file.methods) {
      Code code = method.code;
      boolean fills = method.name.equals("create") || method.name.equals("invoke");
      for (int pc = 0; fills && code != null && pc < code.length; pc = code.after(pc)) {
        if (code.opcodeAt(pc) == Opcodes.PUTFIELD && code.ownerAt(pc).equals(file.name)) {
          add(code, pc, body);
        }
      }
    }
  }

  /** With the result that the body is given, in the place of a continuation. */
  String descriptor() {
    StringBuilder descriptor = new StringBuilder("(");
    for (Type type : types) {
      descriptor.append(type.getDescriptor());
    }
    return descriptor + "Ljava/lang/Object;)Ljava/lang/Object;";
  }

  /** As {@link Operands} does. Past the last one it pushes nothing's. */
  void push(Assembler out, int index, boolean asReference) {
    if (index >= types.size() || Operands.isReference(types.get(index)) != asReference) {
      out.instruction(asReference ? Opcodes.ACONST_NULL : Opcodes.LCONST_0);
      return;
    }
    out.local(Opcodes.ALOAD, 0);
    out.getField(fields.get(index));
    if (!asReference) {
      Operands.convertToBits(out, types.get(index));
    }
  }

  /** One without a name is left out, since a name may be all that tells a secret. */
  private void add(Code filling, int put, Code body) {
    int pc = 0;
    while (pc < body.length
        && !(body.opcodeAt(pc) == Opcodes.GETFIELD
            && body.constantAt(pc) == filling.constantAt(put))) {
      pc = body.after(pc);
    }
    while (pc < body.length && body.storeAt(pc) == 0) {
      pc = body.after(pc);
    }
    Variables locals = new Variables(body);
    int first = -1;
    for (int local = 0; pc < body.length && local < locals.count(); local++) {
      if (locals.slotOf(local) == body.slotStoredAt(pc)
          && locals.startOf(local) > pc
          && (first < 0 || locals.startOf(local) < locals.startOf(first))) {
        first = local;
      }
    }
    if (first >= 0 && !locals.descriptorOf(first).equals(SCOPE)) {
      Type stored = Type.getType(filling.descriptorAt(put));
      Type declared = Type.getType(locals.descriptorOf(first));
      types.add(Operands.isReference(stored) && Operands.isReference(declared) ? declared : stored);
      names.add(locals.nameOf(first));
      fields.add(filling.constantAt(put));
    }
  }
}
