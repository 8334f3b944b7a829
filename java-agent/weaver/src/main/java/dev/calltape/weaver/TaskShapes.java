package dev.calltape.weaver;

import dev.calltape.weaver.classfile.ClassFile;
import dev.calltape.weaver.classfile.Code;
import dev.calltape.weaver.classfile.Method;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;

/** What the names and types in a class say of its dealings with tasks. */
final class TaskShapes {
  static final String RUNNABLE = "Ljava/lang/Runnable;";
  static final String CALLABLE = "Ljava/util/concurrent/Callable;";
  static final int NOT_GIVEN = -1;

  private static final String EXECUTOR = "Ljava/util/concurrent/Executor;";

  private TaskShapes() {}

  /** How a method of this name is given a task, if it takes one. */
  static int givingOf(Method method) {
    String name = method.name;
    if (name.equals("execute") || name.equals("submit") || name.equals("lazyExecute")) {
      return Shared.GIVEN_NOW;
    }
    if (name.equals("tryExecute")) {
      return Shared.GIVEN_UNFOLLOWED;
    }
    if (name.startsWith("schedule")) {
      boolean repeats = name.contains("Fixed") || name.contains("Periodic");
      return repeats ? Shared.GIVEN_AGAIN_AND_AGAIN : Shared.GIVEN_LATER;
    }
    return method.descriptor.equals("(" + RUNNABLE + EXECUTOR + ")V")
        ? Shared.GIVEN_AS_LISTENER
        : NOT_GIVEN;
  }

  /** A lambda that has only captured a task has the same descriptor, so its maker must tell. */
  static boolean isLambdaOfExecutor(ClassFile file, Method lambda) {
    if (!lambda.descriptor.equals("(" + RUNNABLE + ")V")) {
      return false;
    }
    for (Method maker : file.methods) {
      Code making = maker.code;
      for (int pc = 0; making != null && pc < making.length; pc = making.after(pc)) {
        boolean makesOne =
            making.opcodeAt(pc) == Opcodes.INVOKEDYNAMIC
                && making.descriptorAt(pc).equals("()" + EXECUTOR);
        Handle body = makesOne ? making.lambdaTargetAt(pc) : null;
        if (body != null && body.getName().equals(lambda.name)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Whether it is an executor, or is made around a task as the entry of a queue is. */
  static boolean holdsOthersTasks(ClassFile file) {
    for (Method method : file.methods) {
      boolean hasTask =
          method.descriptor.contains(RUNNABLE) || method.descriptor.contains(CALLABLE);
      if (hasTask && (method.name.equals("<init>") || givingOf(method) != NOT_GIVEN)) {
        return true;
      }
    }
    return false;
  }

  /**
   * Whether the instruction reads a final field that has what its class has made itself. No
   * executor was given that through this class.
   */
  static boolean readsOwnTask(ClassFile file, Code code, int pc) {
    int opcode = code.opcodeAt(pc);
    return (opcode == Opcodes.GETFIELD || opcode == Opcodes.GETSTATIC)
        && code.ownerAt(pc).equals(file.name)
        && file.declaresFinalField(code.nameAt(pc))
        && storesOnlyNewObjects(file, code.nameAt(pc))
        && !isJoin(code, code.after(pc));
  }

  /** Whether the code calls this method of its class, or makes a lambda of it. */
  static boolean calls(ClassFile file, Code code, Method callee) {
    for (int pc = 0; pc < code.length; pc = code.after(pc)) {
      int opcode = code.opcodeAt(pc);
      Handle body = opcode == Opcodes.INVOKEDYNAMIC ? code.lambdaTargetAt(pc) : null;
      boolean isCall = opcode >= Opcodes.INVOKEVIRTUAL && opcode <= Opcodes.INVOKEINTERFACE;
      if (isCall
          ? code.ownerAt(pc).equals(file.name) && code.nameAt(pc).equals(callee.name)
          : body != null
              && body.getOwner().equals(file.name)
              && body.getName().equals(callee.name)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isJoin(Code code, int target) {
    for (int pc = 0; pc < code.length; pc = code.after(pc)) {
      if (code.jumpTargetAt(pc) == target) {
        return true;
      }
    }
    return false;
  }

  private static boolean storesOnlyNewObjects(ClassFile file, String field) {
    for (Method method : file.methods) {
      Code code = method.name.startsWith("<") ? method.code : null;
      boolean isNew = false;
      for (int pc = 0; code != null && pc < code.length; pc = code.after(pc)) {
        int opcode = code.opcodeAt(pc);
        boolean isStore = opcode == Opcodes.PUTFIELD || opcode == Opcodes.PUTSTATIC;
        if (isStore && code.nameAt(pc).equals(field) && (!isNew || isJoin(code, pc))) {
          return false;
        }
        isNew =
            opcode == Opcodes.INVOKEDYNAMIC
                || (opcode == Opcodes.INVOKESPECIAL && code.nameAt(pc).equals("<init>"));
      }
    }
    return true;
  }
}
