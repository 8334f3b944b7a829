package dev.calltape.weaver;

import dev.calltape.weaver.classfile.Code;
import dev.calltape.weaver.classfile.CodeEditor;
import dev.calltape.weaver.classfile.Frame;
import dev.calltape.weaver.classfile.Instructions;
import java.util.List;
import net.bytebuddy.jar.asm.Handle;
import net.bytebuddy.jar.asm.Opcodes;
import org.jspecify.annotations.Nullable;

/** Goes through a method's instructions once, and gives each kind of probe those that it needs. */
final class MethodProbes {
  private final WovenMethod method;
  private final Code code;
  private final CodeEditor editor;
  private final Frames frames;
  private final ThisTracker tracker;
  private final WriteProbes writes;

  /** Null in a method whose calls are not recorded. */
  private final @Nullable CallProbes calls;

  private final @Nullable CatchProbes catches;

  MethodProbes(WovenMethod method, boolean isRecorded) {
    this.method = method;
    code = method.code;
    editor = method.editor;
    frames = new Frames(method);
    tracker = new ThisTracker(method);
    writes = new WriteProbes(method, tracker);
    calls = isRecorded ? new CallProbes(method, frames, tracker) : null;
    catches = isRecorded && code.handlers.length > 0 ? new CatchProbes(method) : null;
  }

  /** Writes the new code to the method's editor, and returns its frames. */
  List<Frame> add() {
    if (calls != null) {
      calls.enter();
    }
    for (int pc = 0; pc < code.length; pc = code.after(pc)) {
      editor.arriveAt(pc);
      if (frames.arriveAt(pc) && method.isConstructor) {
        passConstructorFrame(pc);
      }
      if (catches != null) {
        catches.before(pc);
      }
      if (!probe(pc)) {
        editor.copy(pc);
      }
    }
    editor.endOriginal();
    if (calls == null) {
      frames.move();
    } else {
      calls.endBody();
    }
    return frames.woven();
  }

  /** Returns whether the instruction has been written, or something in its place. */
  private boolean probe(int pc) {
    int opcode = code.opcodeAt(pc);
    switch (opcode) {
      case Opcodes.PUTFIELD:
      case Opcodes.PUTSTATIC:
        return writes.probeField(pc);
      case Opcodes.INVOKEVIRTUAL:
        return method.owner.probesIndirectWrites
            && (writes.probeFieldSetter(pc) || new IndirectWriteProbes(method, pc).probeCall());
      case Opcodes.INVOKEDYNAMIC:
        passCallSite(pc);
        return false;
      case Opcodes.INVOKESPECIAL:
        return method.isConstructor && probeSuperCall(pc);
      case Opcodes.NEW:
        tracker.passNew();
        return false;
      default:
        if (calls != null && Instructions.isReturn(opcode)) {
          calls.replaceReturn(pc);
          return true;
        }
        int store = code.storeAt(pc);
        if (store != 0) {
          frames.passStore(store, code.slotStoredAt(pc));
        }
        return false;
    }
  }

  private void passConstructorFrame(int pc) {
    boolean wasUninitialised = tracker.isUninitialised();
    tracker.passFrame(frames.latest());
    if (calls != null && tracker.isUninitialised() != wasUninitialised) {
      calls.changeSideOfSuperCall(pc, wasUninitialised);
    }
  }

  private boolean probeSuperCall(int pc) {
    if (!tracker.passCall(code.nameAt(pc)) || calls == null) {
      return false;
    }
    calls.copySuperCall(pc);
    return true;
  }

  private void passCallSite(int pc) {
    Handle target = code.lambdaTargetAt(pc);
    if (target != null) {
      method.owner.lambdas.addCreation(target, code.descriptorAt(pc));
      if (method.owner.probesIndirectWrites) {
        new IndirectWriteProbes(method, pc).beforeMethodReference(target);
      }
    }
  }
}
