package dev.calltape.weaver;

import dev.calltape.weaver.classfile.Frame;
import java.util.HashSet;
import java.util.Set;

/**
 * Knows whether a constructor has called {@code super(…)} or {@code this(…)} yet. That need not be
 * its first {@code <init>} call, and there may be several on different branches.
 */
final class ThisTracker {
  private boolean isUninitialised;

  /** Objects made with {@code new} whose constructors have not been called. */
  private int pendingObjects;

  ThisTracker(WovenMethod method) {
    isUninitialised = method.isConstructor;
  }

  boolean isUninitialised() {
    return isUninitialised;
  }

  void passFrame(Frame frame) {
    isUninitialised = false;
    Set<Integer> pending = new HashSet<>();
    for (int[] types : new int[][] {frame.locals, frame.stack}) {
      for (int type : types) {
        isUninitialised |= type == Frame.UNINITIALISED_THIS;
        if (Frame.isPending(type)) {
          pending.add(type);
        }
      }
    }
    pendingObjects = pending.size();
  }

  void passNew() {
    pendingObjects++;
  }

  /** Takes a call in a constructor, and returns whether it initialises {@code this}. */
  boolean passCall(String methodName) {
    if (!methodName.equals("<init>")) {
      return false;
    }
    if (pendingObjects > 0) {
      pendingObjects--;
      return false;
    }
    if (!isUninitialised) {
      throw new IllegalStateException(
          "it has several super calls and no stack map frames to tell them apart");
    }
    isUninitialised = false;
    return true;
  }
}
