package dev.calltape.weaver;

import dev.calltape.weaver.classfile.Assembler;
import dev.calltape.weaver.classfile.StackDepth;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Probes a method's entry and its returns, by replaying the advice for its shape.
 *
 * <p>Returns share one exit where a frame can describe it, which keeps the method short. No handler
 * covers an exit: a call has ended by then, and may have released its monitor.
 */
final class CallProbes {
  final @Nullable StepProbes steps;

  private final WovenMethod method;
  private final Assembler out;
  private final Frames frames;
  private final ThisTracker tracker;
  private final AdviceSteps advice;
  private final ThrowProbes throwing;
  private final List<Integer> jumpsToExit = new ArrayList<>();

  /** Its position, or zero while there is none. */
  private int sharedExit;

  CallProbes(WovenMethod method, Frames frames, ThisTracker tracker) {
    this.method = method;
    this.frames = frames;
    this.tracker = tracker;
    out = method.out;
    advice = new AdviceSteps(method);
    steps = method.steps == null ? null : new StepProbes(method, method.steps, advice);
    throwing = new ThrowProbes(method, frames, steps);
    method.site.parameterNames = ParameterNames.of(method);
  }

  void enter() {
    int parameters = Type.getArgumentCount(method.site.descriptor);
    int arguments = parameters;
    if (method.site.isSuspend) {
      arguments--;
      advice.pushId();
      advice.pushReceiver();
      out.local(Opcodes.ALOAD, method.suspendLambda != null ? 0 : method.slotOf(arguments));
      advice.callProbe("suspendable", "(ILjava/lang/Object;Ljava/lang/Object;)V", 3);
    }
    for (int index = ExpandedAdvice.CARRIED_ARGUMENTS; index < arguments; index++) {
      advice.pushId();
      advice.pushReceiver();
      out.pushNumber(index);
      advice.pushArgumentBits(index);
      advice.pushArgumentReference(index);
      advice.callProbe("stage", "(ILjava/lang/Object;IJLjava/lang/Object;)V", 6);
    }
    ExpandedAdvice.enter(advice, Math.min(parameters, ExpandedAdvice.CARRIED_ARGUMENTS));
    if (steps != null) {
      steps.begin();
    }
    throwing.beginRange(0);
    JoinSeeds.add(method, 0);
  }

  void pushId() {
    advice.pushId();
  }

  /** The verifier lets no handler cover it. */
  void copySuperCall(int pc) {
    throwing.endRange(pc, true);
    method.editor.copy(pc);
    throwing.beginRange(method.code.after(pc));
    JoinSeeds.add(method, pc);
  }

  /** Here code that follows a constructor's super call borders on code that precedes it. */
  void changeSideOfSuperCall(int pc, boolean wasUninitialised) {
    throwing.endRange(pc, wasUninitialised);
    throwing.beginRange(pc);
  }

  void replaceReturn(int pc) {
    boolean isLast = pc == method.code.length - 1;
    if ((isLast && jumpsToExit.isEmpty()) || !mayShareExit(pc)) {
      exitInPlace(pc, method.code.maxStack - method.result.getSize());
    } else if (isLast && frames.latest().place != pc) {
      sharedExit = out.position();
      exitInPlace(pc, 0);
    } else {
      jumpsToExit.add(out.jump(Opcodes.GOTO));
    }
  }

  void endBody() {
    frames.moveWithToken();
    throwing.endRange(method.code.length, tracker.isUninitialised());
    if (!jumpsToExit.isEmpty()) {
      joinReturns();
    }
    throwing.addHandlers();
  }

  /**
   * A return may leave more on the stack than its result. And where paths join, the inferring
   * verifier would load the classes of their results: see {@link JoinSeeds}.
   */
  private boolean mayShareExit(int pc) {
    return !method.owner.isInferred
        && StackDepth.at(method.code, pc, frames.latest()) == method.result.getSize();
  }

  private void joinReturns() {
    if (sharedExit == 0) {
      sharedExit = out.position();
      exit(0);
    }
    for (int jump : jumpsToExit) {
      out.aim(jump, sharedExit);
    }
    frames.add(sharedExit, method.result, false);
  }

  private void exitInPlace(int pc, int stackBelow) {
    int start = out.position();
    throwing.endRange(pc, tracker.isUninitialised());
    exit(stackBelow);
    throwing.beginRange(pc + 1);
    if (method.code.handlers.length > 0) {
      method.editor.handlers.leaveGap(start, out.position());
    }
  }

  private void exit(int stackBelow) {
    advice.stackBelow = stackBelow;
    ExpandedAdvice.exit(advice, method.result.getOpcode(Opcodes.IRETURN));
  }
}
