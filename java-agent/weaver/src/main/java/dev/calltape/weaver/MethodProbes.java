package dev.calltape.weaver;

import dev.calltape.weaver.classfile.Code;
import dev.calltape.weaver.classfile.CodeEditor;
import dev.calltape.weaver.classfile.Frame;
import dev.calltape.weaver.classfile.Instructions;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;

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
  private final @Nullable LineProbes lines;
  private final @Nullable StepProbes steps;

  MethodProbes(WovenMethod method, boolean isRecorded, boolean probesLines) {
    this.method = method;
    code = method.code;
    editor = method.editor;
    frames = new Frames(method);
    tracker = new ThisTracker(method);
    writes = new WriteProbes(method, tracker);
    calls = isRecorded ? new CallProbes(method, frames, tracker) : null;
    catches = isRecorded && code.handlers.length > 0 ? new CatchProbes(method) : null;
    lines = calls != null && probesLines ? new LineProbes(method, calls) : null;
    steps = calls == null ? null : calls.steps;
  }

  /** Writes the new code to the method's editor, and returns its frames. */
  List<Frame> add() {
    if (calls != null) {
      calls.enter();
    }
    for (int pc = copyPlain(0); pc < code.length; pc = copyPlain(code.after(pc))) {
      if (steps != null) {
        steps.beforeArrival(pc);
      }
      editor.arriveAt(pc);
      if (catches != null) {
        catches.before(pc);
      }
      if (lines != null) {
        lines.before(pc);
      }
      if (steps != null) {
        steps.before(pc);
      }
      if (!mayProbe(code.opcodeAt(pc)) || !probe(pc)) {
        copy(pc);
      }
      if (steps != null) {
        steps.after(pc);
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

  /**
   * Copies instructions up to one that may need a probe, and returns its pc. This loop is kept
   * apart from the probes, which the JIT would otherwise compile into it again and again.
   */
  private int copyPlain(int from) {
    int pc = from;
    for (; pc < code.length; pc = code.after(pc)) {
      if (frames.arriveAt(pc) && method.isConstructor) {
        passConstructorFrame(pc);
      }
      if (mayProbe(code.opcodeAt(pc))
          || (catches != null && catches.needs(pc))
          || (lines != null && lines.needs(pc))
          || (steps != null && steps.needs(pc))) {
        break;
      }
      editor.arriveAt(pc);
      copy(pc);
    }
    return pc;
  }

  private boolean mayProbe(int opcode) {
    switch (opcode) {
      case Opcodes.PUTFIELD:
      case Opcodes.PUTSTATIC:
        return method.options.has(Shared.ALL_WRITES | Shared.LISTED_WRITES);
      case Opcodes.INVOKEVIRTUAL:
        return method.owner.probesIndirectWrites;
      case Opcodes.INVOKESPECIAL:
      case Opcodes.NEW:
        return method.isConstructor;
      default:
        return opcode == Opcodes.INVOKEDYNAMIC || (calls != null && Instructions.isReturn(opcode));
    }
  }

  private void copy(int pc) {
    editor.copy(pc);
    int store = code.storeAt(pc);
    if (store != 0) {
      frames.passStore(store, code.slotStoredAt(pc));
    }
  }

  /**
   * Takes an instruction that {@link #mayProbe} accepts. Returns whether that has been written, or
   * something in its place.
   */
  private boolean probe(int pc) {
    switch (code.opcodeAt(pc)) {
      case Opcodes.PUTFIELD:
      case Opcodes.PUTSTATIC:
        return writes.probeField(pc);
      case Opcodes.INVOKEVIRTUAL:
        return writes.probeFieldSetter(pc) || new IndirectWriteProbes(method, pc).probeCall();
      case Opcodes.INVOKESPECIAL:
        return probeSuperCall(pc);
      case Opcodes.NEW:
        tracker.passNew();
        return false;
      case Opcodes.INVOKEDYNAMIC:
        passCallSite(pc);
        return false;
      default:
        Objects.requireNonNull(calls).replaceReturn(pc);
        return true;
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
